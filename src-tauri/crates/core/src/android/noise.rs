//! The property that every parser of a reply has, for each to test on a sample of its own.

use std::fmt::Debug;

use nxready_adb::Output;
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{RngSeed, TestRunner},
};

use super::Reply;

const CHATTER: [&str; 3] = [
    "WARNING: linker: libvendor.so has text relocations.\n",
    "WARNING: generic atexit() called from legacy shared library\n",
    "libc: Access denied finding property \"ro.vendor.x\"\n",
];

/// Chatter on either stream and CRLF leave the answer to `sample` alone, and no damage to it panics.
pub fn assert_withstands_noise<T: PartialEq + Debug>(sample: &str, parse: impl Fn(&Reply) -> T) {
    let answer = |stdout: Vec<u8>, stderr: String, exit| {
        parse(&Reply::new(
            "command",
            Output {
                stdout,
                stderr: stderr.into(),
                exit,
            },
        ))
    };
    let expected = answer(sample.into(), String::new(), 0);
    assert_ne!(
        expected,
        answer(Vec::new(), String::new(), 0),
        "the sample says nothing"
    );

    let chatter = || vec(select(&CHATTER[..]), 0..3).prop_map(|lines| lines.concat());
    let damage = (
        any::<Index>(),
        0..20usize,
        vec(any::<u8>(), 0..20),
        any::<u8>(),
    );
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let outcome = TestRunner::new(config).run(
        &(chatter(), chatter(), any::<bool>(), damage),
        |(before, stderr, is_crlf, damage)| {
            let noisy = (before + sample).replace('\n', if is_crlf { "\r\n" } else { "\n" });
            prop_assert_eq!(&answer(noisy.into(), stderr, 0), &expected);

            let (at, length, replacement, exit) = damage;
            let mut damaged = sample.as_bytes().to_vec();
            let start = at.index(damaged.len());
            damaged.splice(start..damaged.len().min(start + length), replacement);
            answer(damaged, String::new(), exit);
            Ok(())
        },
    );
    outcome.unwrap();
}
