//! The limits on what scripts may use.

const MAX_NAME_BYTES: usize = 256;

/// A name is repeated in every event that concerns it, so a long one would get round the limit on output.
pub(in crate::script) fn check_length(bytes: usize, name: &str) -> Result<(), String> {
    if bytes > MAX_NAME_BYTES {
        return Err(format!("`{name}` is past the limit of {MAX_NAME_BYTES} bytes for a name or a label"));
    }
    Ok(())
}
