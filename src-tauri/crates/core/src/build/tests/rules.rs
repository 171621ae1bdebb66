use nxready_sim::builds::{marks::*, models};

use super::{
    super::{
        limits::MAX_PROGRAM_SEARCH_BYTES,
        marks::{Mark, MarkFinder},
    },
    *,
};

fn found(build: &Build) -> (Presence, Vec<MlMark>) {
    let marks = build.ml.evidence.iter().map(|evidence| evidence.mark);
    (build.ml.presence, marks.collect())
}

fn in_library(name: &str, marks: &[&[u8]]) -> Build {
    scan(&game().library(library(name).marks(marks).deflated()))
}

fn in_asset(path: &str, bytes: Vec<u8>) -> Build {
    scan(&game().file(path, bytes))
}

#[test]
fn marks_in_a_library_are_weighed() {
    use {MlMark::*, Presence::*};
    let nne: Vec<u8> = "NNERuntimeRDGMLExtensionsForVulkan"
        .bytes()
        .flat_map(|letter| [letter, 0])
        .collect();
    let every_extension = [GRAPH_EXTENSION, GRAPH_DISPATCH, FOREIGN_EXTENSION];
    let cases: [(&[&[u8]], _, _); 8] = [
        (&[GRAPH_EXTENSION, GRAPH_DISPATCH], Found, DataGraphCode),
        (&[SPIRV_GRAPH], Found, SpirvGraph),
        (&[GRAPH_EXTENSION], Possible, DataGraphExtension),
        (&[UNREAL_PLUGIN], Possible, UnrealPlugin),
        (&[&nne], Possible, UnrealPlugin),
        (&[b"VgfBackend\0"], Possible, ExecuTorchBackend),
        (&every_extension, Unknown, ListsEveryExtension),
        (
            &[GRAPH_EXTENSION, FOREIGN_EXTENSION],
            Unknown,
            ListsEveryExtension,
        ),
    ];
    for (marks, presence, mark) in cases {
        let build = in_library("libgame.so", marks);
        assert_eq!(found(&build), (presence, vec![mark]));
        assert_eq!(build.ml.evidence[0].file.path, "lib/arm64-v8a/libgame.so");
    }
}

#[test]
fn what_innocent_libraries_hold_proves_nothing() {
    let innocent: [&[u8]; 7] = [
        GRAPH_DISPATCH,
        b"VK_ARM_tensors\0",
        b"VK_ARM_data_graph_optical_flow\0",
        b"SPV_ARM_graph\0",
        b"TOSA.001000.1\0",
        b"VGF1",
        GRAPH_EMULATION,
    ];
    let build = in_library("libgame.so", &innocent);
    assert_eq!(found(&build), (Presence::NotFound, vec![]));
    assert_eq!(build.layers, []);
}

#[test]
fn an_extension_and_a_dispatch_in_different_libraries_are_only_possible() {
    let apk = game()
        .library(library("libplugin.so").marks(&[GRAPH_DISPATCH]))
        .library(library("libengine.so").marks(&[GRAPH_EXTENSION]));
    let build = scan(&apk);
    assert_eq!(
        found(&build),
        (Presence::Possible, vec![MlMark::DataGraphExtension])
    );
    assert_eq!(build.ml.evidence[0].file.name(), "libengine.so");
}

#[test]
fn the_strongest_evidence_comes_first() {
    let apk = game()
        .library(library("libengine.so").marks(&[GRAPH_EXTENSION]))
        .library(library("libngsdk_android_arm.so"));
    let marks = vec![MlMark::NeuralGraphicsSdk, MlMark::DataGraphExtension];
    assert_eq!(found(&scan(&apk)), (Presence::Found, marks));
}

#[test]
fn a_survey_goes_by_names_and_never_says_not_found() {
    use {MlMark::*, Presence::*};
    for (name, presence, marks) in [
        ("libngsdk_android_arm.so", Found, vec![NeuralGraphicsSdk]),
        ("libngsdk_android_armd.so", Found, vec![NeuralGraphicsSdk]),
        ("libLiteRtDispatch_Arm.so", Possible, vec![LiteRtBackend]),
        (
            "libLiteRtCompilerPlugin_Arm.so",
            Possible,
            vec![LiteRtBackend],
        ),
        ("libVkLayer_arm_NG.so", Possible, vec![HelperLayer]),
        ("libgame.so", Unknown, vec![]),
    ] {
        let build = survey(&game().library(library(name)));
        assert_eq!(found(&build), (presence, marks), "{name}");
        assert_eq!(build.libraries[0].is_debug_sdk, name.contains("armd"));
    }
    let build = survey(&game().file("assets/nss.vgf", models::vgf()));
    assert_eq!(found(&build), (Possible, vec![VgfName]));
}

#[test]
fn only_libraries_that_android_would_load_for_arm64_count() {
    let sdk = graph_library("libngsdk_android_arm.so");
    let apk = game()
        .file("assets/libngsdk_android_arm.so", sdk.to_bytes())
        .file("lib/arm64-v8a/old/libngsdk_android_arm.so", sdk.to_bytes())
        .file("lib/notes.txt", "")
        .library(sdk.abi("armeabi-v7a"));
    let build = scan(&apk);
    assert_eq!(found(&build), (Presence::NotFound, vec![]));
    assert_eq!(build.abis, ["arm64-v8a", "armeabi-v7a"]);
    assert_eq!(build.libraries, []);
}

#[test]
fn layers_are_told_apart_and_their_code_is_not_the_apps() {
    use LayerKind::*;
    let tensor_emulation = b"VK_LAYER_ML_Tensor_Emulation\0".as_slice();
    for (name, mark, kind) in [
        ("libVkLayer_Graph.so", SPIRV_GRAPH, Emulation),
        ("libVkLayer_Tensor.so", b"", Emulation),
        ("libVkLayer_renamed.so", GRAPH_EMULATION, Emulation),
        ("libVkLayer_renamed.so", tensor_emulation, Emulation),
        ("libVkLayer_khronos_validation.so", b"", Validation),
        ("libVkLayer_arm_NG.so", GRAPH_EMULATION, Helper),
        ("libVkLayer_arm_NG_android.so", b"", Helper),
        ("libVkLayer_renamed.so", HELPER_LAYER, Helper),
        ("libVkLayerGPUTimeline.so", b"", Other),
    ] {
        let build = in_library(name, &[GRAPH_EXTENSION, GRAPH_DISPATCH, mark]);
        assert_eq!(build.layers[0].kind, kind, "{name}");
        let expected = match kind {
            Helper => (Presence::Possible, vec![MlMark::HelperLayer]),
            _ => (Presence::NotFound, vec![]),
        };
        assert_eq!(found(&build), expected, "{name}");
    }
}

#[test]
fn other_runtimes_are_named() {
    for (name, runtime) in [
        ("libLiteRtOpenClAccelerator.so", "LiteRT"),
        ("libtensorflowlite_gpu_jni.so", "LiteRT"),
        ("libexecutorch.so", "ExecuTorch"),
        ("libonnxruntime.so", "ONNX Runtime"),
        ("libncnn.so", "ncnn"),
        ("libMNN_Vulkan.so", "MNN"),
        ("libQnnHtp.so", "Qualcomm QNN"),
    ] {
        let build = in_library(name, &[]);
        assert_eq!(build.other_runtimes[0].runtime.to_string(), runtime);
        assert_eq!(build.ml.presence, Presence::NotFound);
    }
}

#[test]
fn a_vgf_model_is_known_by_its_header() {
    let mut old = models::vgf();
    put(&mut old, 0, b"\xc3\xd2\xe1\xf0");
    for model in [models::vgf(), old] {
        let build = in_asset("assets/models/NSS.VGF", model);
        assert_eq!(found(&build), (Presence::Found, vec![MlMark::VgfModel]));
    }
}

#[test]
fn a_model_that_is_not_one_is_reported() {
    let cut = |mut bytes: Vec<u8>| {
        bytes.pop();
        bytes
    };
    for (path, bytes) in [
        ("assets/a.vgf", cut(models::vgf())),
        ("assets/a.vgf", b"VGF1".into()),
        ("assets/a.vgf", vec![0; 400]),
        (
            "assets/a.pte",
            cut(models::executorch("VgfBackend", 100, 0)),
        ),
        ("assets/a.pte", b"VgfBackend".into()),
    ] {
        let build = in_asset(path, bytes);
        assert_eq!(found(&build), (Presence::Unknown, vec![]));
        assert_eq!(build.unrecognised[0].file.path, path);
    }
}

#[test]
fn an_executorch_model_is_known_by_its_back_end() {
    let limit = MAX_PROGRAM_SEARCH_BYTES as usize;
    let with = |backend, program, weights| {
        in_asset(
            "assets/a.pte",
            models::executorch(backend, program, weights),
        )
    };
    let lowered = (Presence::Found, vec![MlMark::ExecuTorchModel]);
    assert_eq!(found(&with("VgfBackend", limit, 0)), lowered);
    let unsearched = (Presence::Unknown, vec![MlMark::UnsearchedModel]);
    assert_eq!(found(&with("VgfBackend", limit + 1, 0)), unsearched);

    let for_the_cpu = with("XnnpackBackend", 500, limit);
    assert_eq!(found(&for_the_cpu), (Presence::NotFound, vec![]));
    assert_eq!(for_the_cpu.other_runtimes[0].runtime, MlRuntime::ExecuTorch);

    let mut no_extended_header = models::executorch("VgfBackend", 500, 0);
    put(&mut no_extended_header, 8, &[0; 16]);
    assert_eq!(found(&in_asset("a.pte", no_extended_header)), lowered);
}

#[test]
fn a_mark_is_found_in_pieces_of_any_size() {
    let bytes = [&[1; 100], FOREIGN_EXTENSION, UNREAL_PLUGIN, &[1; 100]].concat();
    for size in 1..=bytes.len() {
        let mut finder = MarkFinder::default();
        bytes.chunks(size).for_each(|piece| finder.feed(piece));
        let marks = finder.finish();
        assert!(
            marks.has(Mark::Control) && marks.has(Mark::UnrealNeuralGraphics),
            "{size}"
        );
        assert!(!marks.has(Mark::GraphExtension));
    }
}

#[test]
fn a_mark_is_found_wherever_the_edge_of_an_entrys_piece_falls() {
    let plain = library("libgame.so").marks(&[b"here"]).to_bytes();
    let strings_start = memchr::memmem::find(&plain, b"here").unwrap();
    for before_edge in 0..=GRAPH_EXTENSION.len() {
        let filler = vec![1; archive::PIECE_BYTES - strings_start - before_edge];
        let apk = game().library(library("libgame.so").marks(&[&filler, GRAPH_EXTENSION]));
        assert_eq!(scan(&apk).ml.presence, Presence::Possible, "{before_edge}");
    }
}

#[test]
fn the_two_ends_of_a_piece_are_not_taken_for_one_mark() {
    let mut finder = MarkFinder::default();
    finder.feed(&[b"Backend".as_slice(), &[1; 200], b"Vgf"].concat());
    finder.feed(&[1; 200]);
    finder.feed(b"Backend");
    assert!(!finder.finish().has(Mark::VgfBackend));
}
