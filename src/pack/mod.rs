//! The expansion-pack format: schema, loading and validation.
