//! The most heap in use at once, counted by the allocator. `--nocapture` prints the figures.

use nxready_core::trace::Decoder;
use nxready_sim::Pacing;

use crate::monitor::{drawing, watch_while};

const MB: u64 = 1_000_000;

fn peak_bytes(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).bytes_max
}

#[test]
fn a_100_mb_trace_is_decoded_in_little_room() {
    // Traces can be joined end to end. Each of these holds 30 events.
    let plain = include_bytes!("../../src/trace/fixtures/numbered_stages.pb");
    let compressed = include_bytes!("../../src/trace/fixtures/compressed.pb");
    let block = [plain.repeat(699), compressed.to_vec()].concat();
    let blocks = (100 * MB).div_ceil(block.len() as u64);

    let peak = peak_bytes(|| {
        let mut decoder = Decoder::default();
        for _ in 0..blocks {
            block.chunks(64 << 10).for_each(|piece| decoder.feed(piece));
        }
        assert_eq!(
            decoder.finish().unwrap().render_stage_events,
            blocks * 700 * 30
        );
    });
    println!("a 100 MB trace: {peak} bytes");
    assert!(peak < MB);
}

#[test]
fn an_hour_of_monitoring_takes_hardly_more_room_than_a_minute() {
    let peak_over = |seconds: u32| {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .start_paused(true)
            .build()
            .unwrap();
        let desk = runtime.block_on(drawing(Pacing::steady(60), |_| {}));
        peak_bytes(|| {
            // The simulator shares this thread, and logs every command.
            let measured =
                runtime.block_on(watch_while(&desk, seconds, |_, phone| phone.clear_logs()));
            assert_eq!(measured.summary.frames, Some(u64::from(seconds) * 60));
        })
    };
    let (minute, hour) = (peak_over(60), peak_over(3600));
    println!("a minute: {minute} bytes; an hour: {hour} bytes");
    assert!(hour < minute + MB);
}
