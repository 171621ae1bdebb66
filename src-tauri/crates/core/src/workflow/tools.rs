//! Which of the profiling and debugging tools could be used right now.

use super::{Engine, Handset, read::read_workload};
use crate::{
    advice::{self, Subject, Tool, ToolAdvice},
    android::root,
    checks::Target,
    host::{self, StreamlineLaunch},
    mali::Graphics,
};

impl Engine {
    /// Judges each tool for a handset and an app, where they are chosen.
    pub async fn advise_tools(
        &self,
        handset: Option<&Handset>,
        app: Option<&Target>,
    ) -> Vec<ToolAdvice> {
        let subject = async { Some(self.subject(handset?, app).await) };
        let (subject, studios) = tokio::join!(subject, self.streamline_installs());
        let advise = |tool| advice::advise(tool, subject.as_ref(), host::find_tool(tool, &studios));
        Tool::ALL.map(advise).into()
    }

    /// How to open a tool's window, if it has one and is installed.
    pub async fn tool_launch(&self, tool: Tool) -> Option<StreamlineLaunch> {
        let program = host::find_tool(tool, &self.streamline_installs().await)
            .filter(|_| tool.has_window())?;
        Some(host::launch_window(program, self.adb_program().as_deref()))
    }

    async fn subject(&self, handset: &Handset, app: Option<&Target>) -> Subject {
        let Ok(device) = handset.device() else {
            return Subject::default();
        };
        let run_as = async {
            Some(
                read_workload(&device.recorded(), app?)
                    .await
                    .run_as
                    .value
                    .ok(),
            )
        };
        let (identity, root, run_as, gpu) = tokio::join!(
            handset.identity(),
            root::read(device),
            run_as,
            self.probe_gpu(handset)
        );
        Subject {
            android: identity.ok().and_then(|identity| identity.android()),
            graphics: gpu
                .and_then(|gpu| gpu.value)
                .map_or_else(|_| Graphics::default(), |gpu| gpu.graphics),
            root: root.ok(),
            app: run_as,
        }
    }
}
