//! What each of the package manager's failure codes means, and the way forward.

use super::vendor::Vendor;
use crate::android::{Identity, PackageName, install::Failure};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Advice {
    pub cause: &'static str,
    pub remedy: String,
    /// The installed app that stands in the way, where Android names it.
    pub obstacle: Option<PackageName>,
}

/// Without an `identity`, the advice holds for any handset.
pub fn advise(Failure { code, detail }: &Failure, identity: Option<&Identity>) -> Advice {
    let short = code
        .trim_start_matches("INSTALL_")
        .trim_start_matches("FAILED_");
    let (cause, remedy) = match short {
        "UPDATE_INCOMPATIBLE"
        | "SHARED_USER_INCOMPATIBLE"
        | "PARSE_FAILED_INCONSISTENT_CERTIFICATES" => (
            "The installed app is signed with another key.",
            "Sign this build with the same key, or uninstall the app first. Uninstalling deletes its data.",
        ),
        "VERSION_DOWNGRADE" | "PERMISSION_MODEL_DOWNGRADE" => (
            "The installed app is newer than this build.",
            "Raise the build's versionCode, or uninstall the app first. Uninstalling deletes its data.",
        ),
        "INSUFFICIENT_STORAGE" | "MEDIA_UNAVAILABLE" | "CONTAINER_ERROR" => (
            "The device has no room for the app.",
            "Free about twice the APK's size on the device, then install again.",
        ),
        "NO_MATCHING_ABIS" | "CPU_ABI_INCOMPATIBLE" => (
            "The APK has no native code for this device's processor.",
            "Build for arm64-v8a. In Unity that takes the IL2CPP back end with ARM64 ticked.",
        ),
        "OLDER_SDK" => (
            "The app needs a newer Android than this device has.",
            "Lower the build's minSdk, or use a newer device.",
        ),
        "DEPRECATED_SDK_VERSION" => (
            "The app targets an Android that is too old for this device.",
            "Raise the build's targetSdk to 24 or later.",
        ),
        "USER_RESTRICTED" => (
            "The device does not allow installs over USB, or its prompt was not accepted.",
            "Unlock it, install again, and accept its prompt.",
        ),
        "ABORTED" | "CANCELED_BY_USER" | "CANCELLED_BY_USER" => (
            "The install was declined on the device.",
            "Unlock it, install again, and accept its prompt.",
        ),
        "VERIFICATION_FAILURE" | "VERIFICATION_TIMEOUT" => (
            "The device's app verifier rejected the APK, or took too long.",
            "Accept its prompt, or turn off \"Verify apps over USB\" in Developer options.",
        ),
        // Not one of Android's codes. ColorOS gives it.
        "-99" => (
            "The maker's own installer took over, and wants the install confirmed.",
            "Unlock the device and confirm on its screen. If nothing is asked there, install again and watch for the prompt.",
        ),
        "TEST_ONLY" => (
            "The device does not take test-only builds.",
            "Build the APK with Gradle's assemble task rather than Android Studio's Run button.",
        ),
        "MISSING_SPLIT" => (
            "The APK is only one part of the app.",
            "Build one universal APK, for example with `bundletool build-apks --mode=universal`.",
        ),
        "MISSING_SHARED_LIBRARY" | "MISSING_FEATURE" => (
            "The app requires a library or feature that this device lacks.",
            "Mark it android:required=\"false\" in the manifest, or use a device that has it.",
        ),
        "CONFLICTING_PROVIDER" | "DUPLICATE_PERMISSION" => (
            "Another installed app declares the same provider or permission, as two builds of one app do.",
            "Base those names on the application id, or uninstall the other app. Uninstalling deletes its data.",
        ),
        "PARSE_FAILED_NO_CERTIFICATES" => (
            "The APK is not signed, or was changed after signing.",
            "Sign it with `apksigner`; a debug key will do.",
        ),
        _ if short.starts_with("PARSE_FAILED") || short == "INVALID_APK" => (
            "The file is not a whole, valid APK.",
            "Build or download it again. An app bundle (.aab) must be turned into an APK first.",
        ),
        _ => (
            "The device refused the app.",
            "Unlock the device and install again. If that fails too, look up the code in Android's PackageManager reference.",
        ),
    };
    // `Existing package com.x signatures do not match newer version`
    let named = detail
        .split_whitespace()
        .filter(|word| word.contains('.'))
        .find_map(|word| word.parse().ok());
    // Xiaomi's systems refuse with either code while this switch is off.
    let may_be_xiaomis = identity.is_none_or(|it| Vendor::of(it) == Some(Vendor::Xiaomi));
    let switch = match short {
        "USER_RESTRICTED" | "VERIFICATION_FAILURE" if may_be_xiaomis => {
            " On Xiaomi's systems, \"Install via USB\" must also be on in Developer options."
        }
        _ => "",
    };
    Advice {
        cause,
        remedy: format!("{remedy}{switch}"),
        obstacle: named.filter(|_| short == "UPDATE_INCOMPATIBLE"),
    }
}
