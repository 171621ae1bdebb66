//! Asking a handset everything that either program might, so that a replay has the answers.

use std::collections::BTreeSet;

use futures_util::future::join_all;

use super::{Engine, Handset};
use crate::{
    Result,
    android::{Device, battery, gpu_clock, packages, processes, root, thermal, users},
    checks::{CheckId, Request, Target, Topic, screen},
};

/// Of a handset's debuggable apps, how many can be chosen in a replay.
const MAX_APPS: usize = 30;

impl Engine {
    /// Makes every reading, whatever the goal, and drops the results. It follows a check, which
    /// alone may send `vkjson`: that command has restarted a handset.
    pub(crate) async fn survey(&self, handset: &Handset, request: &Request) {
        // One that was silent for its check would only be waited for again.
        let Some(device) = handset.known_identity().and(handset.device().ok()) else {
            return;
        };
        let topics = CheckId::ALL.iter().flat_map(|id| id.definition().reads);
        let topics: BTreeSet<_> = topics.copied().chain([Topic(&screen::TIMEOUT)]).collect();
        let _answers = tokio::join!(
            join_all(topics.iter().map(|topic| topic.0.read(device, request))),
            Box::pin(self.survey_apps(handset, device, request)),
            gpu_clock::find_node(device),
            processes::of_gatord(device),
            root::read(device),
            battery::level(device),
            thermal::read(device),
            users::list(device),
        );
    }

    async fn survey_apps(
        &self,
        handset: &Handset,
        device: &Device,
        request: &Request,
    ) -> Result<()> {
        let chosen_user = request.app.as_ref().and_then(|app| app.user);
        let user = users::chosen_or_current(device, chosen_user).await?;
        // The wizard names the user once it knows who is in the foreground.
        let (apps, _, _) = tokio::join!(
            self.apps(handset, None),
            self.apps(handset, Some(user)),
            packages::installed(device, user),
        );
        let others = apps.into_iter().flatten().take(MAX_APPS).map(|app| Target {
            package: app.package,
            activity: None,
            user: chosen_user,
        });
        let read = async |app: Target| {
            let _answers = tokio::join!(
                self.read_app(handset, &app),
                packages::version_code(device, &app.package),
                processes::of_app(device, &app.package, app.user, app.activity.as_ref()),
            );
        };
        join_all(request.app.clone().into_iter().chain(others).map(read)).await;
        Ok(())
    }
}
