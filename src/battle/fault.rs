//! Why a fight could not go on.

/// The result of anything that can run a script.
pub(crate) type FaultResult<T = ()> = Result<T, Fault>;

/// A line of a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Site {
    pub(crate) file: String,
    pub(crate) line: usize,
}

/// A script's error, or a limit that was passed. The fight that gave it cannot go on.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Fault(pub(crate) Box<FaultDetail>);

#[derive(Clone, Debug)]
pub(crate) struct FaultDetail {
    pub(crate) message: String,
    pub(crate) site: Option<Site>,
    /// The author's calls that led to `site`, the innermost first.
    pub(crate) callers: Vec<Site>,
    /// The callback that was running.
    pub(crate) hook: Option<String>,
}

impl From<String> for Fault {
    #[cold]
    fn from(message: String) -> Self {
        Fault(Box::new(FaultDetail { message, site: None, callers: Vec::new(), hook: None }))
    }
}

impl From<&str> for Fault {
    #[cold]
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl Fault {
    pub(crate) fn at(mut self, site: Site) -> Fault {
        self.0.site = Some(site);
        self
    }
}
