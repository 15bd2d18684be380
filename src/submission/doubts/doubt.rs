//! An assumption about authors that the user should know of.

const MAX_EXAMPLES: usize = 3;

pub struct Doubt {
    /// What was assumed, and how to correct it.
    pub message: String,
    /// The names of the authors whose total would be wrong if the assumption is.
    pub assumed_authors: Vec<String>,
}

/// Lists the first few `items` for a message, and counts the others.
pub fn examples(items: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = items.iter().take(MAX_EXAMPLES).map(AsRef::as_ref).collect();
    match &shown[..] {
        _ if items.len() > shown.len() => {
            format!(
                "{} and {} more",
                shown.join(", "),
                items.len() - shown.len()
            )
        }
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}
