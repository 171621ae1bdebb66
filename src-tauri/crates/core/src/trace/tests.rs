//! The fixtures are made up, and encoded with Perfetto's definitions by `fixtures/generate.py`.

use proptest::{collection::vec, prelude::*, sample::Index, test_runner::RngSeed};

use super::*;

const NUMBERED: &[u8] = include_bytes!("fixtures/numbered_stages.pb");
const COMPRESSED: &[u8] = include_bytes!("fixtures/compressed.pb");

fn decode_in(pieces: usize, bytes: &[u8]) -> Result<Contents, BadTrace> {
    let mut decoder = Decoder::default();
    bytes.chunks(pieces).for_each(|piece| decoder.feed(piece));
    decoder.finish()
}

fn decode(bytes: &[u8]) -> Result<Contents, BadTrace> {
    decode_in(usize::MAX, bytes)
}

fn stages(bytes: &[u8]) -> Vec<(String, u64, f64)> {
    let stages = decode(bytes).unwrap().timeline.stages.into_iter();
    stages
        .map(|stage| (stage.name, stage.events, stage.busy_ms))
        .collect()
}

fn as_trace(packet: &proto::TracePacket) -> Vec<u8> {
    [vec![0x0a], packet.encode_length_delimited_to_vec()].concat()
}

#[test]
fn numbered_stages_are_counted_by_name() {
    assert_eq!(
        stages(NUMBERED),
        [("Vertex".into(), 10, 20.0), ("Fragment".into(), 20, 100.0)]
    );
}

#[test]
fn an_interned_id_means_what_its_own_writer_last_said() {
    assert_eq!(
        stages(include_bytes!("fixtures/interned_stages.pb")),
        [
            ("vertex".into(), 3, 3.0),
            ("fragment".into(), 4, 4.0),
            ("compute".into(), 5, 5.0)
        ]
    );
}

#[test]
fn describing_the_stages_is_not_an_event() {
    let contents = decode(include_bytes!("fixtures/descriptions_only.pb")).unwrap();
    assert_eq!((contents.packets, contents.render_stage_events), (2, 0));
    assert_eq!(contents.timeline, GpuTimeline::default());
}

#[test]
fn compressed_packets_read_as_plain_ones() {
    assert_eq!(decode(COMPRESSED).unwrap(), decode(NUMBERED).unwrap());
}

#[test]
fn the_picture_shows_the_end_of_the_trace() {
    // The last event ends at 157 ms, so the picture starts at 97, inside the seventh frame's first.
    let timeline = decode(NUMBERED).unwrap().timeline;
    assert_eq!(timeline.picture_ms, 60.0);
    assert_eq!(
        timeline.stages[0].spans,
        [(0.0, 1.0), (15.0, 2.0), (31.0, 2.0), (47.0, 2.0)]
    );
}

#[test]
fn clock_changes_come_in_order_and_for_one_clock() {
    let clock = decode(include_bytes!("fixtures/gpu_frequency.pb"))
        .unwrap()
        .clock;
    assert_eq!(
        clock.khz.into_values().collect::<Vec<_>>(),
        [400_000, 850_000]
    );
    assert!(!clock.is_unavailable);
    assert!(
        decode(include_bytes!("fixtures/no_gpu_frequency.pb"))
            .unwrap()
            .clock
            .is_unavailable
    );
}

#[test]
fn a_trace_with_nothing_from_ftrace_is_not_a_steady_clock() {
    assert!(decode(NUMBERED).unwrap().clock.is_unavailable);
}

#[test]
fn data_sources_are_listed_once_with_their_suffix() {
    let names = data_sources(include_bytes!("fixtures/service_state.pb")).unwrap();
    assert_eq!(names, ["gpu.renderstages.mali", "linux.ftrace"]);
    assert_eq!(data_sources(b""), None);
    assert_eq!(data_sources(b"Usage: perfetto"), None);
}

#[test]
fn nothing_text_and_a_huge_length_are_no_trace() {
    assert_eq!(decode(b""), Err(BadTrace::Empty));
    assert_eq!(
        decode(b"Wrote 12 bytes"),
        Err(BadTrace::Garbled { packets: 0 })
    );
    let huge = [NUMBERED, &[0x0a, 0xff, 0xff, 0xff, 0x7f]].concat();
    assert_eq!(decode(&huge), Err(BadTrace::Garbled { packets: 32 }));
}

#[test]
fn a_cut_anywhere_but_between_packets_is_noticed() {
    let whole = (1..=NUMBERED.len()).filter(|end| decode(&NUMBERED[..*end]) != Err(BadTrace::Cut));
    assert_eq!(whole.count(), 32);
}

#[test]
fn a_compressed_packet_that_is_cut_inside_is_garbled() {
    let mut packet = proto::TracePacket::decode_length_delimited(&COMPRESSED[1..]).unwrap();
    let deflated = packet.compressed_packets.take().unwrap();
    for end in 0..deflated.len() {
        packet.compressed_packets = Some(deflated[..end].into());
        let result = decode(&[NUMBERED, &as_trace(&packet)].concat());
        assert!(
            matches!(result, Err(BadTrace::Garbled { .. })),
            "cut at {end}"
        );
    }
}

#[test]
fn zstandard_is_an_error_and_not_a_trace_without_events() {
    let packet = proto::TracePacket {
        zstd_compressed_packets: Some(vec![0x28]),
        ..Default::default()
    };
    assert_eq!(decode(&as_trace(&packet)), Err(BadTrace::Zstandard));
}

#[test]
fn endless_stage_ids_are_all_counted_in_bounded_room() {
    let event = |id| proto::TracePacket {
        gpu_render_stage_event: Some(proto::GpuRenderStageEvent {
            stage_id: Some(id),
            ..Default::default()
        }),
        ..Default::default()
    };
    let trace: Vec<u8> = (0..2000).flat_map(|id| as_trace(&event(id))).collect();
    let contents = decode(&trace).unwrap();
    assert_eq!(
        (contents.render_stage_events, contents.timeline.stages.len()),
        (2000, 1025)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_size_of_the_pieces_never_matters_even_with_damage(
        is_compressed: bool,
        damage in vec(any::<(Index, u8)>(), 0..4),
        pieces in 1..200_usize,
    ) {
        let mut bytes = if is_compressed { COMPRESSED } else { NUMBERED }.to_vec();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        prop_assert_eq!(decode_in(pieces, &bytes), decode(&bytes));
    }
}
