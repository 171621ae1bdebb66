//! Has `aapt` make APKs, and asks it what an APK declares.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;
use zip::{ZipWriter, write::SimpleFileOptions};

const FRAMEWORK: &str = "/usr/share/android-framework-res/framework-res.apk";
const RESOURCES: &str = r#"<resources>
    <bool name="yes">true</bool>
    <integer name="code">12</integer>
    <string name="version">1.2</string>
</resources>"#;

/// What `aapt dump badging` says.
#[derive(Debug, PartialEq)]
pub struct Badging {
    pub package: String,
    pub split: Option<String>,
    pub version_code: Option<u32>,
    pub version_name: Option<String>,
    pub min_sdk: Option<u32>,
    pub debuggable: bool,
    pub test_only: bool,
    pub abis: Vec<String>,
}

pub struct Workshop(TempDir);

impl Workshop {
    /// `root` has the attributes of `<manifest>`, and `body` what is inside it.
    pub fn new(root: &str, body: &str) -> Self {
        let workshop = Self(TempDir::new().expect("a temporary folder"));
        let manifest = format!(
            r#"<manifest xmlns:android="http://schemas.android.com/apk/res/android"
                package="com.example.made_up" {root}>{body}</manifest>"#
        );
        workshop.write("AndroidManifest.xml", manifest);
        workshop.write("res/values/values.xml", RESOURCES);
        workshop
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a writable folder");
        fs::write(&path, contents).expect("a writable file");
        path
    }

    /// Makes `app.apk`, with whatever was written under `raw/`.
    pub fn package(&self, options: &[&str]) -> PathBuf {
        fs::create_dir_all(self.path("raw")).expect("a writable folder");
        let command = "package -f -M AndroidManifest.xml -S res -F app.apk -I";
        self.run(
            "aapt",
            &format!("{command} {FRAMEWORK} {} raw", options.join(" ")),
        );
        self.path("app.apk")
    }

    /// Makes the APK with the tool that Gradle uses.
    pub fn link(&self) -> PathBuf {
        self.run("aapt2", "compile --dir res -o res.zip");
        let command = "link --manifest AndroidManifest.xml -o linked.apk res.zip -I";
        self.run("aapt2", &format!("{command} {FRAMEWORK}"));
        self.path("linked.apk")
    }

    /// Both tools write a manifest's strings in UTF-16, and those of any other XML in UTF-8. So the
    /// manifest is compiled as a resource, and then put in a manifest's place.
    pub fn package_in_utf8(&self) -> PathBuf {
        let text = fs::read(self.path("AndroidManifest.xml")).expect("the manifest");
        self.write("res/xml/copy.xml", text);
        let carrier = self.package(&["--min-sdk-version", "29", "--no-version-vectors"]);
        let manifest = entry(&carrier, "res/xml/copy.xml");

        let path = self.path("utf8.apk");
        let mut zip = ZipWriter::new(fs::File::create(&path).expect("a writable file"));
        zip.start_file("AndroidManifest.xml", SimpleFileOptions::default())
            .expect("a new entry");
        zip.write_all(&manifest).expect("a writable file");
        zip.finish().expect("a writable file");
        path
    }

    fn run(&self, tool: &str, arguments: &str) {
        let mut command = Command::new(tool);
        output(
            command
                .args(arguments.split_whitespace())
                .current_dir(&self.0),
        );
    }
}

pub fn has_utf8_strings(apk: &Path) -> bool {
    // Bit 8 of the flags of the string pool, which is the first chunk.
    entry(apk, "AndroidManifest.xml")[25] & 1 == 1
}

pub fn badging(apk: &Path) -> Badging {
    let text = output(Command::new("aapt").args(["dump", "badging"]).arg(apk));
    let line = |start| text.lines().find_map(|line| line.strip_prefix(start));
    let field = |name: &str| {
        let (_, rest) = line("package:")?.split_once(&format!(" {name}='"))?;
        let (value, _) = rest.split_once('\'')?;
        (!value.is_empty()).then(|| value.to_owned())
    };
    let abis = line("native-code:").unwrap_or_default().split_whitespace();
    Badging {
        package: field("name").expect("a package"),
        split: field("split"),
        version_code: field("versionCode").and_then(|code| code.parse().ok()),
        version_name: field("versionName"),
        min_sdk: line("sdkVersion:").and_then(|level| level.trim_matches('\'').parse().ok()),
        debuggable: line("application-debuggable").is_some(),
        test_only: line("testOnly=").is_some(),
        abis: abis.map(|abi| abi.trim_matches('\'').to_owned()).collect(),
    }
}

fn entry(apk: &Path, name: &str) -> Vec<u8> {
    let file = fs::File::open(apk).expect("the APK");
    let mut zip = zip::ZipArchive::new(file).expect("a zip");
    let mut bytes = Vec::new();
    std::io::copy(&mut zip.by_name(name).expect("the entry"), &mut bytes).expect("a whole entry");
    bytes
}

fn output(command: &mut Command) -> String {
    let output = command
        .output()
        .expect("aapt is needed: apt-get install aapt android-framework-res");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {errors}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}
