//! The built-in catalog, and the user's `--catalog` file laid over it.

use std::sync::{Arc, LazyLock};

use crate::engine::CatalogFile;
use crate::games::legaia::rules::Catalog;
use crate::pack::{Diagnostic, Source, toml_fault};

static BUILT_IN: LazyLock<Arc<Catalog>> = LazyLock::new(|| Arc::new(Catalog::embedded()));

pub(crate) fn built_in() -> Arc<Catalog> {
    Arc::clone(&BUILT_IN)
}

pub(crate) fn read(file: Option<&CatalogFile>) -> Result<Arc<Catalog>, Diagnostic> {
    let Some(file) = file else { return Ok(built_in()) };
    match Catalog::overlaid(&file.text) {
        Ok(catalog) => Ok(Arc::new(catalog)),
        Err((message, span)) => Err(toml_fault(&Source::new(&file.label, &file.text), &message, span)),
    }
}
