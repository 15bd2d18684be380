//! Turns a formula in TeX into MathML, which browsers draw by themselves.

use std::thread;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use roxmltree::{Document, Node};

/// The converter recurses without a limit, at worst once for each byte. So formulas are limited in
/// length, and are converted on a thread whose stack is large enough for the longest.
const MAX_FORMULA_BYTES: usize = 1000;
const STACK_BYTES: usize = MAX_FORMULA_BYTES * (128 << 10);

/// Returns `None` if the formula is too long or is not understood.
pub fn render(tex: &str, display: MathDisplay) -> Option<String> {
    if tex.len() > MAX_FORMULA_BYTES {
        return None;
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let converter = builder.spawn_scoped(scope, || convert(tex, display));
        converter.ok()?.join().ok()?
    })
}

fn convert(tex: &str, display: MathDisplay) -> Option<String> {
    let converter = LatexToMathML::new(MathCoreConfig::default()).ok()?;
    let mathml = converter.convert_with_local_counter(tex, display).ok()?;
    // The result is checked, so that the page's safety does not depend on the converter's escaping.
    let is_safe = Document::parse(&mathml).ok()?.descendants().all(is_inert);
    is_safe.then_some(mathml)
}

/// Whether a node only displays something, and cannot run a script, link or take over an id.
fn is_inert(node: Node) -> bool {
    const ALLOWED_ELEMENTS: &str = "math mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot \
        mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover \
        b code i span";
    let is_allowed = ALLOWED_ELEMENTS
        .split(' ')
        .any(|name| name == node.tag_name().name());
    let has_active_attribute = node.attributes().any(|attribute| {
        let name = attribute.name().to_ascii_lowercase();
        name.starts_with("on") || name == "href" || name == "id"
    });
    node.is_root() || node.is_text() || (is_allowed && !has_active_attribute)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_formulas_are_rendered() {
        for tex in [
            r"1 \le a_i \le 10\,000",
            r"\texttt{YES} \textbf{or} \textit{no}",
            r"\left\lfloor \frac{n}{2} \right\rfloor \bmod \sqrt[3]{m}",
            r"\begin{cases} 1 & x < 0 \\ \sum_{i=1}^n i & \text{otherwise} \end{cases}",
        ] {
            assert!(render(tex, MathDisplay::Block).is_some(), "{tex}");
        }
    }

    #[test]
    fn a_formula_cannot_inject_a_tag_or_overflow_the_stack() {
        let shown = render(r"\text{<img src=x>}", MathDisplay::Inline).unwrap_or_default();
        assert!(!shown.contains("<img"), "{shown}");
        for opening in ["{", r"\not", "x^{", r"\left("] {
            assert_eq!(
                render(
                    &opening.repeat(MAX_FORMULA_BYTES / opening.len()),
                    MathDisplay::Inline
                ),
                None
            );
        }
    }
}
