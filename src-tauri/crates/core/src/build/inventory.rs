//! Sorts a build's libraries and models into the lists that a `Build` has.

use super::{
    BuildFile, BundledLayer, LayerKind, Library, MlEvidence, MlMark, MlRuntime, OtherRuntime,
    Unrecognised,
    ml::is_debug_sdk,
    models::{Format, Model},
    part::{LibraryFile, ModelFile},
};

#[derive(Default)]
pub struct Inventory {
    pub libraries: Vec<Library>,
    pub evidence: Vec<MlEvidence>,
    pub other_runtimes: Vec<OtherRuntime>,
    pub layers: Vec<BundledLayer>,
    pub unrecognised: Vec<Unrecognised>,
}

impl Inventory {
    pub fn add_library(&mut self, file: BuildFile, library: &LibraryFile) {
        let name = file.name();
        let contents = library.contents.as_ref();
        let marks = contents.map(|contents| contents.marks).unwrap_or_default();
        let elf = contents.map(|contents| contents.elf.clone());

        self.add_evidence(&file, MlMark::of_library(name, marks));
        if let Some(runtime) = MlRuntime::of_library(name) {
            let file = file.clone();
            self.other_runtimes.push(OtherRuntime { runtime, file });
        }
        if let Some(kind) = LayerKind::of(name, marks) {
            let file = file.clone();
            self.layers.push(BundledLayer { kind, file });
        }
        if let Some(Err(bad)) = &elf {
            let (file, reason) = (file.clone(), bad.to_string());
            self.unrecognised.push(Unrecognised { file, reason });
        }
        self.libraries.push(Library {
            size: library.entry.size,
            is_debug_sdk: is_debug_sdk(name),
            stored_at: library.stored_at.clone(),
            elf: elf.and_then(Result::ok),
            file,
        });
    }

    pub fn add_model(&mut self, file: BuildFile, &ModelFile { format, model, .. }: &ModelFile) {
        self.add_evidence(&file, MlMark::of_model(format, model));
        match model {
            Some(Model::ExecuTorchForOthers) => {
                let runtime = MlRuntime::ExecuTorch;
                self.other_runtimes.push(OtherRuntime { runtime, file });
            }
            Some(Model::Unrecognised) => {
                let reason = match format {
                    Format::Vgf => "is not a whole VGF model".to_owned(),
                    Format::ExecuTorch => "is not a whole ExecuTorch model".to_owned(),
                };
                self.unrecognised.push(Unrecognised { file, reason });
            }
            _ => {}
        }
    }

    fn add_evidence(&mut self, file: &BuildFile, marks: impl IntoIterator<Item = MlMark>) {
        self.evidence.extend(marks.into_iter().map(|mark| {
            let file = file.clone();
            MlEvidence { file, mark }
        }));
    }
}
