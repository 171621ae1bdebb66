//! GPU names: finding them in text and giving each one spelling.

use std::{cmp::Reverse, fmt, ops::Range, sync::LazyLock};

use regex::{Captures, Regex};

use super::{
    folded::{Folded, pattern},
    products::{Architecture, CODE_NAMES, PRODUCTS, TEMPLATES, family},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Gpu {
    Mali(Mali),
    /// Another maker's GPU, an emulator or a software renderer.
    Other(String),
}

/// One of Arm's GPUs, whether it is sold as Mali or as Immortalis.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mali {
    immortalis: bool,
    product: String,
}

/// What a name says about the machine that it came from, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Software renderers are listed beside real GPUs.
    Software,
    OtherInPassing,
    MaliInPassing,
    /// A field such as `GL_RENDERER` counts for more than, say, a list of browser workarounds.
    OtherInField,
    MaliInField,
    /// An emulator also names the GPU of the computer that it runs on.
    Emulator,
}

/// A GPU's name in a text.
#[derive(Debug, Clone)]
pub struct GpuMention {
    pub gpu: Gpu,
    pub weight: Weight,
    pub span: Range<usize>,
}

/// `Mali-G715-Immortalis`, `Immortalis-G715`, `Mali G1-Pro`, `Mali-G52MC2`, `Mali-450 MP`.
static MALI: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?: mali | immortalis ) (?: \s?\(tm\) )? (?: [-_\ ]immortalis | -midgard | -bifrost | -valhall )?
          (?: [-_\ ]{0,3} (?<number> g[0-9]{1,3}(?:ae)? | t[6-8][0-9][0-9x] )
              (?: [-_\ ] (?<tier> ultra | premium | pro ) )?
              (?<nx> [-_\ ]nx )?
            | [-\ ]? (?<utgard> 300 | 4[057]0 )
            | - (?<code> [tl][a-z]{2}x ) )
          (?: [-_\ ]? m[cp][0-9]{0,2} )?
          (?: [-_\ ] \(? immortalis )?
          (?: _ | (?-u:\b) )",
    )
});

/// Each maker's spelling, what kind of thing it is, and a pattern whose group is the model.
const OTHERS: &[(&str, Weight, &str)] = &[
    (
        "Android Emulator",
        Weight::Emulator,
        r"android\ emulator\ opengl | gfxstream | bluestacks",
    ),
    ("SwiftShader", Weight::Software, "swiftshader"),
    (
        "Microsoft Basic Render Driver",
        Weight::Software,
        r"microsoft\ basic\ render",
    ),
    (
        "llvmpipe",
        Weight::Software,
        "llvmpipe | lavapipe | softpipe",
    ),
    (
        "Adreno",
        Weight::OtherInPassing,
        r"adreno (?: \s?\(tm\) )? (?: [-\ ]? (x?[0-9][-0-9]{2,4}l?) )?",
    ),
    (
        "PowerVR",
        Weight::OtherInPassing,
        r"powervr (?: \ rogue | \ [a-z]-series )? (?: \ ([a-z]{1,4}[-\ ]?[0-9][-0-9]{1,9}) )?",
    ),
    ("Adreno", Weight::OtherInPassing, "freedreno | turnip"),
    (
        "PowerVR",
        Weight::OtherInPassing,
        r"img\ ([a-e]x[emst]-[0-9][-0-9]{1,9})",
    ),
    (
        "Xclipse",
        Weight::OtherInPassing,
        r"xclipse (?: \ ([0-9]{3}) )?",
    ),
    (
        "Maleoon",
        Weight::OtherInPassing,
        r"maleoon (?: \ ([0-9]{3}[a-z]?) )?",
    ),
    (
        "Vivante",
        Weight::OtherInPassing,
        r"vivante \ (gc[0-9]{3,4})",
    ),
    (
        "VideoCore",
        Weight::OtherInPassing,
        r"videocore | v3d\ [0-9]",
    ),
    (
        "NVIDIA",
        Weight::OtherInPassing,
        r"geforce | quadro\  | nvidia\ (?: tegra | rtx | gtx | tesla | [ahlt][0-9]{1,4} )",
    ),
    ("AMD Radeon", Weight::OtherInPassing, "radeon"),
    (
        "Intel Graphics",
        Weight::OtherInPassing,
        r"intel (?:\(r\))? \ (?: u?hd | iris | arc | xe\  | graphics )",
    ),
    (
        "Apple",
        Weight::OtherInPassing,
        r"apple \  (?: ([am][0-9]{1,2}) | gpu )",
    ),
];

static OTHER_PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    OTHERS
        .iter()
        .map(|(_, _, source)| pattern(source))
        .collect()
});

/// The labels under which tools print the GPU that they run on.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"renderer | device[_\ ]?name | gles: | angle\ \( | physical\ device | gpu\ ?[0-9]?\ ?[:=]",
    )
});

impl Gpu {
    /// The GPU that a handset's own name field stands for. Whatever isn't a Mali keeps its name.
    pub fn from_reported_name(name: &str) -> Option<Self> {
        let text = Folded::new(name);
        let unknown_mali = text.as_str().contains("mali");
        match Self::mentions(&text).min_by_key(|mention| Reverse(mention.weight)) {
            Some(mention) => Some(mention.gpu),
            None if unknown_mali || name.trim().is_empty() => None,
            None => Some(Self::Other(name.trim().to_owned())),
        }
    }

    /// Every GPU that `text` names: the Malis in order, then the others.
    pub fn mentions(text: &Folded) -> impl Iterator<Item = GpuMention> {
        let malis = MALI.captures_iter(text.as_str()).filter_map(|found| {
            let (mali, span) = (Mali::from_match(&found)?, found.get(0)?.range());
            // Kernels for newer GPUs carry the old driver too: `gpu/arm/mali400/`, `CONFIG_MALI450`.
            let is_old_driver = mali.architecture() == Architecture::Utgard
                && text.before(&span).ends_with(['/', '_']);
            (!is_old_driver).then_some((Self::Mali(mali), Weight::MaliInPassing, span))
        });
        let others = OTHERS
            .iter()
            .zip(&*OTHER_PATTERNS)
            .flat_map(|((maker, weight, _), regex)| {
                regex.captures_iter(text.as_str()).filter_map(move |found| {
                    let name = match found.get(1) {
                        Some(model) => format!("{maker} {}", model.as_str().to_ascii_uppercase()),
                        None => (*maker).to_owned(),
                    };
                    Some((Self::Other(name), *weight, found.get(0)?.range()))
                })
            });
        malis.chain(others).map(|(gpu, weight, span)| {
            let weight = match (weight, FIELD.is_match(text.label_of(&span))) {
                (Weight::MaliInPassing, true) => Weight::MaliInField,
                (Weight::OtherInPassing, true) => Weight::OtherInField,
                _ => weight,
            };
            GpuMention { gpu, weight, span }
        })
    }

    pub fn is_software(&self) -> bool {
        let Self::Other(name) = self else {
            return false;
        };
        OTHERS
            .iter()
            .any(|(maker, weight, _)| maker == name && *weight == Weight::Software)
    }

    pub fn mali(&self) -> Option<&Mali> {
        match self {
            Self::Mali(mali) => Some(mali),
            Self::Other(_) => None,
        }
    }
}

impl Mali {
    fn from_match(found: &Captures) -> Option<Self> {
        let part = |name| found.name(name).map(|part| part.as_str());
        let mut product = match (part("number").or(part("utgard")), part("code")) {
            (Some(number), _) => number
                .replace('g', "G")
                .replace('t', "T")
                .replace("ae", "AE"),
            (None, code) => CODE_NAMES
                .iter()
                .find(|(name, _)| Some(*name) == code)?
                .1
                .to_owned(),
        };
        // Only the one-digit families have tiers: in "Mali-G610 Pro", "Pro" is about the phone.
        if let Some(tier) = part("tier").filter(|_| product.len() == 2) {
            product = format!("{product}-{}{}", tier[..1].to_ascii_uppercase(), &tier[1..]);
        }
        // The G925 is only sold as an Immortalis.
        let immortalis = found[0].contains("immortalis") || product == "G925";
        let mut mali = Self {
            immortalis,
            product,
        };
        // Every G2-Ultra has the accelerator, and Streamline's template leaves the suffix out.
        if part("nx").is_some() && mali.may_have_nx() || mali.product == "G2-Ultra" {
            mali.product.push_str("-NX");
        }
        Some(mali)
    }

    pub fn architecture(&self) -> Architecture {
        Architecture::of(&self.product)
    }

    /// Whether the name settles that the GPU has a neural accelerator.
    pub fn has_nx(&self) -> Option<bool> {
        if self.product.ends_with("-NX") {
            return Some(true);
        }
        let listed = PRODUCTS
            .iter()
            .any(|(_, products)| products.contains(&&*self.product));
        (listed || !self.may_have_nx()).then_some(false)
    }

    /// Whether some GPUs of this family have a neural accelerator.
    pub fn may_have_nx(&self) -> bool {
        let mut products = PRODUCTS.iter().flat_map(|(_, products)| *products);
        self.architecture() == Architecture::Unlisted
            || products.any(|p| p.ends_with("-NX") && family(p) == family(&self.product))
    }

    /// The name of Streamline's counter template for this GPU, where it is known.
    pub fn template(&self) -> Option<&'static str> {
        TEMPLATES
            .iter()
            .find(|(product, _)| *product == self.product)
            .map(|(_, name)| *name)
    }
}

impl fmt::Display for Mali {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let brand = if self.immortalis {
            "Immortalis"
        } else {
            "Mali"
        };
        write!(f, "{brand}-{}", self.product)
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mali(mali) => mali.fmt(f),
            Self::Other(name) => f.write_str(name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mali(name: &str) -> Mali {
        Gpu::from_reported_name(name)
            .unwrap()
            .mali()
            .unwrap()
            .clone()
    }

    #[test]
    fn each_gpu_has_one_spelling() {
        for (reported, name) in [
            ("Mali-G2-Ultra-NX MC16", "Mali-G2-Ultra-NX"),
            ("Mali G2-Ultra - 5th Generation", "Mali-G2-Ultra-NX"),
            ("mali g2 pro nx", "Mali-G2-Pro-NX"),
            ("Mali G1-Pro", "Mali-G1-Pro"),
            ("Mali-G715-Immortalis MC11", "Immortalis-G715"),
            ("Mali-G715 Immortalis", "Immortalis-G715"),
            ("Arm Immortalis-G720 MC12", "Immortalis-G720"),
            ("Mali-G715", "Mali-G715"),
            ("Mali-G710 NX support?", "Mali-G710"),
            ("Mali-G52 r1 MC1 (Panfrost)", "Mali-G52"),
            ("Mali G52-MC2", "Mali-G52"),
            ("MaliG76MP12", "Mali-G76"),
            ("Mali-G78AE", "Mali-G78AE"),
            ("Mali-G610 probed", "Mali-G610"),
            ("Mali-LODX", "Mali-G610"),
            ("Mali-T880MP4", "Mali-T880"),
            ("Mali-400 MP", "Mali-400"),
            ("Mali450", "Mali-450"),
            ("libmali-valhall-g610-g13p0-gbm.so", "Mali-G610"),
        ] {
            assert_eq!(mali(reported).to_string(), name, "{reported}");
        }
    }

    #[test]
    fn every_listed_product_is_read_back() {
        for (architecture, products) in PRODUCTS {
            for product in *products {
                let gpu = mali(&format!("Mali-{product} MC4"));
                assert_eq!(
                    (&*gpu.product, gpu.architecture()),
                    (*product, *architecture)
                );
                assert_eq!(gpu.has_nx(), Some(product.ends_with("-NX")), "{product}");
            }
        }
    }

    #[test]
    fn a_name_that_is_not_listed_leaves_nx_open() {
        assert_eq!(mali("Mali-G2").has_nx(), None);
        assert_eq!(mali("Mali-G3-Ultra").has_nx(), None);
        assert_eq!(mali("Mali-G3-Ultra-NX").has_nx(), Some(true));
        assert_eq!(mali("Mali-G1").has_nx(), Some(false));
    }

    #[test]
    fn other_makers_are_named() {
        for (reported, name) in [
            ("Adreno (TM) 750", "Adreno 750"),
            ("PowerVR Rogue GE8320", "PowerVR GE8320"),
            ("PowerVR B-Series BXM-8-256", "PowerVR BXM-8-256"),
            ("Samsung Xclipse 940", "Xclipse 940"),
            ("IMG BXM-8-256", "PowerVR BXM-8-256"),
            ("Mesa Intel(R) Xe Graphics", "Intel Graphics"),
            ("Turnip Adreno (TM) 740", "Adreno 740"),
            (
                "Android Emulator OpenGL ES Translator (Mali-G78)",
                "Android Emulator",
            ),
            ("Newcomer X1", "Newcomer X1"),
        ] {
            assert_eq!(
                Gpu::from_reported_name(reported),
                Some(Gpu::Other(name.into()))
            );
        }
    }

    #[test]
    fn a_mali_that_cannot_be_named_is_not_another_makers_gpu() {
        assert_eq!(Gpu::from_reported_name("Mali-TQQX"), None);
        assert_eq!(Gpu::from_reported_name(" "), None);
    }
}
