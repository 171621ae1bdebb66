//! Counts GPU render-stage events by stage, and keeps the last few for a picture.

use std::collections::{HashMap, VecDeque};

use serde::Serialize;
use specta::Type;

use super::proto::{self, GpuRenderStageEvent, TracePacket};

/// Drivers have a dozen stages. Any past this limit are counted together.
const MAX_STAGES: usize = 1024;
const MAX_SPANS: usize = 1000;
/// A few frames: enough to show the rhythm, few enough to see each event.
const PICTURE_NS: u64 = 60_000_000;
const NS_PER_MS: f64 = 1e6;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct GpuTimeline {
    /// In the order in which the trace first names them.
    pub stages: Vec<GpuStage>,
    /// The length of the picture, which shows the end of the trace.
    pub picture_ms: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct GpuStage {
    pub name: String,
    pub events: u64,
    pub busy_ms: f64,
    /// The start and length of each event in the picture, in milliseconds.
    pub spans: Vec<(f64, f64)>,
}

/// Older drivers number their stages. Newer ones intern them, each writer for itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum StageId {
    Index(i32),
    Interned { sequence: u32, iid: u64 },
    Other,
}

struct Lane {
    id: StageId,
    name: Option<String>,
    events: u64,
    busy_ns: u64,
}

struct Span {
    lane: usize,
    start: u64,
    end: u64,
}

#[derive(Default)]
pub struct Stages {
    lanes: Vec<Lane>,
    lane_of: HashMap<StageId, usize>,
    recent: VecDeque<Span>,
}

impl Stages {
    pub fn add(&mut self, packet: &TracePacket) {
        let sequence = packet.trusted_packet_sequence_id;
        for stage in packet
            .interned_data
            .iter()
            .flat_map(|data| &data.gpu_specifications)
        {
            self.name(
                StageId::Interned {
                    sequence,
                    iid: stage.iid,
                },
                proto::text(&stage.name),
            );
        }
        let Some(event) = &packet.gpu_render_stage_event else {
            return;
        };
        for (index, stage) in (0..).zip(event.specifications.iter().flat_map(|all| &all.stage)) {
            self.name(StageId::Index(index), stage.text());
        }
        if is_work(event) {
            let interned = event
                .stage_iid
                .map(|iid| StageId::Interned { sequence, iid });
            let id = interned.or(event.stage_id.map(StageId::Index));
            self.count(
                id.unwrap_or(StageId::Other),
                packet.timestamp,
                event.duration,
            );
        }
    }

    fn name(&mut self, id: StageId, name: String) {
        let lane = self.lane(id);
        match &self.lanes[lane].name {
            _ if name.is_empty() || self.lanes[lane].id != id => {}
            None => self.lanes[lane].name = Some(name),
            Some(known) if *known == name => {}
            // A writer that clears its state may give an old id to another stage.
            Some(_) => {
                self.lane_of.remove(&id);
                self.name(id, name);
            }
        }
    }

    fn count(&mut self, id: StageId, start: Option<u64>, duration: u64) {
        let lane = self.lane(id);
        self.lanes[lane].events += 1;
        self.lanes[lane].busy_ns = self.lanes[lane].busy_ns.saturating_add(duration);
        if self.recent.len() == MAX_SPANS {
            self.recent.pop_front();
        }
        self.recent.extend(start.map(|start| Span {
            lane,
            start,
            end: start.saturating_add(duration),
        }));
    }

    fn lane(&mut self, id: StageId) -> usize {
        let has_room = self.lanes.len() < MAX_STAGES || self.lane_of.contains_key(&id);
        let id = if has_room { id } else { StageId::Other };
        *self.lane_of.entry(id).or_insert_with(|| {
            self.lanes.push(Lane {
                id,
                name: None,
                events: 0,
                busy_ns: 0,
            });
            self.lanes.len() - 1
        })
    }

    pub fn finish(self) -> GpuTimeline {
        let end = self.recent.iter().map(|span| span.end).max().unwrap_or(0);
        let first = self.recent.iter().map(|span| span.start).min().unwrap_or(0);
        let start = first.max(end.saturating_sub(PICTURE_NS));
        let ms = |ns: u64| ns as f64 / NS_PER_MS;

        let mut stages: Vec<GpuStage> = Vec::new();
        for (index, lane) in self
            .lanes
            .into_iter()
            .enumerate()
            .filter(|(_, lane)| lane.events > 0)
        {
            let name = lane.name.unwrap_or_else(|| match lane.id {
                StageId::Index(number) => format!("Stage {number}"),
                StageId::Interned { iid, .. } => format!("Stage {iid}"),
                StageId::Other => "Other".into(),
            });
            let shown = self
                .recent
                .iter()
                .filter(|span| span.lane == index && span.end >= start);
            let spans = shown.map(|span| {
                (
                    ms(span.start.saturating_sub(start)),
                    ms(span.end - span.start.max(start)),
                )
            });
            let at = stages
                .iter()
                .position(|stage| stage.name == name)
                .unwrap_or_else(|| {
                    stages.push(GpuStage {
                        name,
                        events: 0,
                        busy_ms: 0.0,
                        spans: Vec::new(),
                    });
                    stages.len() - 1
                });
            stages[at].events += lane.events;
            stages[at].busy_ms += ms(lane.busy_ns);
            stages[at].spans.extend(spans);
        }
        GpuTimeline {
            stages,
            picture_ms: ms(end - start),
        }
    }
}

/// The packet that describes the stages is a `GpuRenderStageEvent` too, and may also carry work.
pub(super) fn is_work(event: &GpuRenderStageEvent) -> bool {
    let is_identified =
        event.event_id.is_some() || event.stage_id.is_some() || event.stage_iid.is_some();
    event.duration > 0 || is_identified && event.specifications.is_none()
}
