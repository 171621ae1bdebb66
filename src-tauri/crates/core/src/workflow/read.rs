//! Reading facts, a topic at a time: a check reads them all at once, and `live` each at its pace.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use strum::EnumIter;

use super::{Engine, Handset};
use crate::{
    Result,
    android::{
        Device, Reading, activities,
        gpu::GpuReport,
        layers::{self, Leftover},
        packages, properties, run_as,
        screen::{self, Screen, Timeout},
        traced::{self, Traced},
        users,
    },
    checks::{Check, CheckId, Facts, Request, Target, Workload},
    mali::Goal,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, EnumIter)]
pub enum Topic {
    Gpu,
    Workload,
    Traced,
    Statistics,
    Screen,
    Layers,
    /// No check needs it, but keeping the screen awake does.
    ScreenTimeout,
    /// Read from this computer.
    Refusals,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Fact {
    Gpu(Reading<GpuReport>),
    Workload(Workload),
    Traced(Reading<Traced>),
    Statistics(Reading<String>),
    Screen(Reading<Screen>),
    Layers(Reading<Vec<Leftover>>),
    ScreenTimeout(Reading<Timeout>),
    Refusals(BTreeMap<CheckId, Check>),
}

impl Topic {
    /// Whether it has been read, successfully or not.
    pub fn is_known(self, facts: &Facts) -> bool {
        match self {
            Self::Gpu => facts.gpu.is_some(),
            Self::Workload => facts.workload.is_some(),
            Self::Traced => facts.traced.is_some(),
            Self::Statistics => facts.statistics.is_some(),
            Self::Screen => facts.screen.is_some(),
            Self::Layers => facts.layers.is_some(),
            Self::ScreenTimeout => facts.screen_timeout.is_some(),
            Self::Refusals => true,
        }
    }

    /// The topics that a request's checks need, the slowest first.
    pub fn needed_for(request: &Request) -> Vec<Self> {
        let has_app = request.app.is_some();
        let topics = [
            (Self::Gpu, true),
            (Self::Workload, has_app),
            (Self::Traced, request.goal.needs_perfetto()),
            (Self::Statistics, request.goal == Goal::Nx),
            (Self::Screen, has_app),
            (Self::Layers, true),
            (Self::Refusals, true),
        ];
        topics
            .into_iter()
            .filter_map(|(topic, is_needed)| is_needed.then_some(topic))
            .collect()
    }
}

impl Fact {
    pub fn store(self, facts: &mut Facts) {
        match self {
            Self::Gpu(reading) => facts.gpu = Some(reading),
            Self::Workload(workload) => facts.workload = Some(workload),
            Self::Traced(reading) => facts.traced = Some(reading),
            Self::Statistics(reading) => facts.statistics = Some(reading),
            Self::Screen(reading) => facts.screen = Some(reading),
            Self::Layers(reading) => facts.layers = Some(reading),
            Self::ScreenTimeout(reading) => facts.screen_timeout = Some(reading),
            Self::Refusals(checks) => facts.failed_fixes = checks,
        }
    }
}

impl Engine {
    /// Reads these topics all at once.
    pub(super) async fn read_into(
        &self,
        facts: &mut Facts,
        handset: &Handset,
        topics: &[Topic],
        request: &Request,
    ) {
        let reads: Vec<_> = topics
            .iter()
            .map(|topic| self.read(handset, *topic, request))
            .collect();
        join_all(reads)
            .await
            .into_iter()
            .flatten()
            .for_each(|fact| fact.store(facts));
    }

    /// `None` if the handset takes no commands, or the topic needs an app and there is none.
    pub async fn read(&self, handset: &Handset, topic: Topic, request: &Request) -> Option<Fact> {
        let device = &handset.device().ok()?.recorded();
        Some(match topic {
            Topic::Gpu => Fact::Gpu(
                self.probe_gpu(handset)
                    .await
                    .unwrap_or_else(|error| device.reading(Err(error))),
            ),
            Topic::Workload => {
                let target = request.app.as_ref()?;
                let (workload, version_code) = tokio::join!(
                    read_workload(device, target),
                    read_version_code(device, target, request),
                );
                Fact::Workload(Workload {
                    version_code,
                    ..workload
                })
            }
            Topic::Traced => Fact::Traced(device.reading(traced::read(device).await)),
            Topic::Statistics => Fact::Statistics(device.reading(read_statistics(device).await)),
            Topic::Screen => Fact::Screen(device.reading(screen::read(device).await)),
            Topic::Layers => Fact::Layers(device.reading(layers::leftovers(device).await)),
            Topic::ScreenTimeout => {
                Fact::ScreenTimeout(device.reading(screen::timeout(device).await))
            }
            Topic::Refusals => Fact::Refusals(self.refusals(handset.identity().await.ok()?)),
        })
    }
}

pub(super) async fn read_statistics(device: &Device) -> Result<String> {
    properties::get(device, properties::STATISTICS_MODE).await
}

pub(super) async fn read_workload(device: &Device, target: &Target) -> Workload {
    let user = users::chosen_or_current(device, target.user).await;
    let (for_app, for_activity) = (device.recorded(), device.recorded());
    let (run_as, activities) = tokio::join!(
        async { run_as::probe(&for_app, &target.package, user.clone()?).await },
        async {
            activities::resolve(
                &for_activity,
                &target.package,
                target.user,
                target.activity.as_ref(),
            )
            .await
        },
    );
    let mut run_as = for_app.reading(run_as);
    run_as.evidence.splice(..0, device.take_evidence());
    Workload {
        user: user.unwrap_or(users::OWNER),
        run_as,
        activities: for_activity.reading(activities),
        version_code: None,
    }
}

async fn read_version_code(
    device: &Device,
    target: &Target,
    request: &Request,
) -> Option<Reading<Option<u64>>> {
    request.requirements.as_ref()?.min_version_code?;
    let device = device.recorded();
    Some(device.reading(packages::version_code(&device, &target.package).await))
}
