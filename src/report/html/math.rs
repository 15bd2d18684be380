//! Turns a formula in TeX into MathML, which browsers draw by themselves.

use std::thread;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use roxmltree::{Document, Node};

/// The converter recurses without a limit, at worst once for each byte.
const MAX_BYTES: usize = 1000;
const STACK_BYTES: usize = MAX_BYTES * (128 << 10);

/// None if it is not understood.
pub fn render(tex: &str, is_block: bool) -> Option<String> {
    if tex.len() > MAX_BYTES {
        return None;
    }
    thread::scope(|scope| {
        let roomy = thread::Builder::new().stack_size(STACK_BYTES);
        let converter = roomy.spawn_scoped(scope, || convert(tex, is_block));
        converter.ok()?.join().ok()?
    })
}

fn convert(tex: &str, is_block: bool) -> Option<String> {
    let display = if is_block {
        MathDisplay::Block
    } else {
        MathDisplay::Inline
    };
    let converter = LatexToMathML::new(MathCoreConfig::default()).ok()?;
    let mathml = converter.convert_with_local_counter(tex, display).ok()?;
    // The page's safety does not rest on the converter's escaping.
    let is_inert = Document::parse(&mathml).ok()?.descendants().all(is_inert);
    is_inert.then_some(mathml)
}

fn is_inert(node: Node) -> bool {
    const ELEMENTS: &str = "math mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot \
        mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover \
        b code i span";
    let is_known = ELEMENTS.split(' ').any(|it| it == node.tag_name().name());
    let acts = |name: &str| name.starts_with("on") || ["href", "id"].contains(&name);
    let is_passive = !node
        .attributes()
        .any(|it| acts(&it.name().to_ascii_lowercase()));
    node.is_root() || node.is_text() || is_known && is_passive
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_statements_use_is_understood() {
        for tex in [
            r"1 \le a_i \le 10\,000",
            r"\texttt{YES} \textbf{or} \textit{no}",
            r"\left\lfloor \frac{n}{2} \right\rfloor \bmod \sqrt[3]{m}",
            r"\begin{cases} 1 & x < 0 \\ \sum_{i=1}^n i & \text{otherwise} \end{cases}",
        ] {
            assert!(render(tex, true).is_some(), "{tex}");
        }
    }

    #[test]
    fn a_formula_brings_in_no_tag_and_overflows_no_stack() {
        let shown = render(r"\text{<img src=x>}", false).unwrap_or_default();
        assert!(!shown.contains("<img"), "{shown}");
        for opening in ["{", r"\not", "x^{", r"\left("] {
            assert_eq!(
                render(&opening.repeat(MAX_BYTES / opening.len()), false),
                None
            );
        }
    }
}
