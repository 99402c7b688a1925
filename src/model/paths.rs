//! Whether two paths are the same, or one lies in the other, however each is spelt.
//!
//! Links and Windows' short names need the disk, so `disk::files::resolve` deals with them first.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

/// Whose rules a path follows. The rules work on text, so those of every system are tested on each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum System {
    Linux,
    MacOs,
    Windows,
}

const HERE: System = if cfg!(windows) {
    System::Windows
} else if cfg!(target_os = "macos") {
    System::MacOs
} else {
    System::Linux
};

/// The path as this system usually spells it: on Windows, `/c/shop` and `\\?\C:\shop` are both
/// `C:\shop`.
pub fn usual(path: &Path) -> Cow<'_, Path> {
    match path.to_str().map(|text| HERE.usual(text)) {
        Some(Cow::Owned(respelt)) => Cow::Owned(respelt.into()),
        Some(Cow::Borrowed(text)) => Cow::Borrowed(Path::new(text)),
        None => Cow::Borrowed(path),
    }
}

/// What `written` names when the current folder is `folder`.
pub fn join(folder: &Path, written: impl AsRef<Path>) -> PathBuf {
    let written = usual(written.as_ref());
    match folder.components().next() {
        // `C:a.py` lies in the current folder, if that is on the same drive.
        Some(drive @ Component::Prefix(_)) => {
            folder.join(written.strip_prefix(drive).unwrap_or(&written))
        }
        _ => folder.join(written),
    }
}

/// `path` relative to `base`, in the spelling of `path`. None if it lies outside `base`.
pub fn below(base: &Path, path: &Path) -> Option<PathBuf> {
    match path.strip_prefix(base) {
        Ok(rest) => Some(rest.to_owned()),
        Err(_) if HERE == System::Linux => None,
        Err(_) => below_in_any_case(base, path).map(PathBuf::from_iter),
    }
}

/// Like [`below`], but letter case matters on no system: Linux, too, can mount a disk that ignores
/// it.
pub fn below_in_any_case(base: &Path, path: &Path) -> Option<Vec<String>> {
    HERE.below_in_any_case(&base.to_string_lossy(), &path.to_string_lossy())
}

/// Whether `path` is `base`, or lies in it.
pub fn is_within(base: &Path, path: &Path) -> bool {
    below(base, path).is_some()
}

pub fn same(one: &Path, other: &Path) -> bool {
    below(one, other).is_some_and(|rest| rest.as_os_str().is_empty())
}

impl System {
    fn usual(self, path: &str) -> Cow<'_, str> {
        match self {
            Self::Linux => path.into(),
            // The users' files are on a volume of their own, which is joined to the root.
            Self::MacOs => path
                .strip_prefix("/System/Volumes/Data")
                .filter(|rest| rest.starts_with('/'))
                .unwrap_or(path)
                .into(),
            Self::Windows => usual_on_windows(path).into(),
        }
    }

    fn below_in_any_case(self, base: &str, path: &str) -> Option<Vec<String>> {
        let separator = if self == Self::Windows { '\\' } else { '/' };
        let base = self.usual(base);
        let path = self.usual(path);
        if base.starts_with(separator) != path.starts_with(separator) {
            return None;
        }
        let mut names = names_in(&path, separator);
        for step in names_in(&base, separator) {
            if !same_but_for_case(step, names.next()?) {
                return None;
            }
        }
        Some(names.map(str::to_owned).collect())
    }
}

fn names_in(path: &str, separator: char) -> impl Iterator<Item = &str> {
    path.split(separator)
        .filter(|name| !matches!(*name, "" | "."))
}

fn same_but_for_case(one: &str, other: &str) -> bool {
    one == other
        || one
            .chars()
            .flat_map(char::to_uppercase)
            .eq(other.chars().flat_map(char::to_uppercase))
}

fn usual_on_windows(path: &str) -> String {
    let backslashed = without_namespace(path.replace('/', r"\"));
    let on_a_drive = if path.starts_with('/') {
        git_bash_drive(&backslashed)
    } else {
        None
    };
    let on_a_drive = on_a_drive
        .or_else(|| shared_drive(&backslashed))
        .or_else(|| drive_before(":", &backslashed));
    let (drive, rest) = match on_a_drive {
        Some((letter, rest)) => (format!(r"{}:\", letter.to_ascii_uppercase()), rest),
        None => (String::new(), backslashed.as_str()),
    };
    let names: Vec<_> = rest.split('\\').map(name_on_windows).collect();
    drive + &names.join(r"\")
}

/// `\\?\C:\shop` is `C:\shop`, and `\\?\UNC\server\share` is `\\server\share`.
fn without_namespace(path: String) -> String {
    let Some(rest) = [r"\\?\", r"\\.\", r"\??\"]
        .iter()
        .find_map(|prefix| path.strip_prefix(prefix))
    else {
        return path;
    };
    match rest.split_once('\\') {
        Some((kind, share)) if kind.eq_ignore_ascii_case("UNC") => format!(r"\\{share}"),
        _ if drive_before(":", rest).is_some() => rest.to_owned(),
        _ => path,
    }
}

/// `/c/shop` and `/cygdrive/c/shop`, after their slashes have become backslashes.
fn git_bash_drive(path: &str) -> Option<(char, &str)> {
    [r"\proc\cygdrive\", r"\cygdrive\", r"\"]
        .iter()
        .find_map(|mount| drive_before("", path.strip_prefix(mount)?))
}

/// `\\localhost\c$\shop`: every drive is also a share.
fn shared_drive(path: &str) -> Option<(char, &str)> {
    let (server, share) = path.strip_prefix(r"\\")?.split_once('\\')?;
    if !server.eq_ignore_ascii_case("localhost") && server != "127.0.0.1" {
        return None;
    }
    drive_before("$", share)
}

/// If the first name is a letter and then `mark`: that letter, and the other names.
fn drive_before<'a>(mark: &str, path: &'a str) -> Option<(char, &'a str)> {
    let (first, rest) = path.split_once('\\').unwrap_or((path, ""));
    let mut characters = first.chars();
    let letter = characters.next().filter(char::is_ascii_alphabetic)?;
    (characters.as_str() == mark).then_some((letter, rest))
}

/// Windows drops the dots and spaces that end a name, and `a.py:notes` is a stream of the file
/// `a.py`.
fn name_on_windows(name: &str) -> &str {
    // One letter before a colon is a drive, as in `C:a.py`.
    let file = match name.split_once(':') {
        Some((file, _stream)) if file.len() > 1 => file,
        _ => name,
    };
    match file.trim_end_matches([' ', '.']) {
        "" => name,
        trimmed => trimmed,
    }
}

/// A relative path, written with `/` on every system.
pub fn slashed(path: &Path) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// Whether the file says how the project is built, shipped or hosted. `path` has forward slashes.
pub fn is_infrastructure(path: &str) -> bool {
    const FOLDERS: &str =
        "k8s kubernetes helm terraform infra infrastructure ansible workflows .circleci";
    const NAMES: [&str; 7] = [
        "*.tf",
        "*.tfvars",
        "dockerfile*",
        "*compose*.y*ml",
        ".gitlab-ci.yml",
        "jenkinsfile",
        "procfile",
    ];
    let path = path.to_lowercase();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let is_settings = name.ends_with(".yml") || name.ends_with(".yaml");
    NAMES
        .iter()
        .any(|pattern| super::patterns::wildcard(pattern, name))
        || (is_settings
            && folders
                .split('/')
                .any(|folder| super::text::is_listed(FOLDERS, folder)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn way(system: System, base: &str, path: &str) -> Option<String> {
        system
            .below_in_any_case(base, path)
            .map(|names| names.join("/"))
    }

    #[test]
    fn windows_has_many_spellings_of_one_file() {
        for spelling in [
            r"C:\my shop\a.py",
            "c:/my shop/a.py",
            "/c/my shop/a.py",
            "/cygdrive/c/my shop/a.py",
            "/proc/cygdrive/C/my shop/a.py",
            r"\\?\C:\my shop\a.py",
            r"\\.\c:\my shop\a.py",
            r"\??\C:\my shop\a.py",
            "//?/C:/my shop/a.py",
            r"\\LOCALHOST\c$\my shop\a.py",
            r"\\?\UNC\127.0.0.1\C$\my shop\a.py",
            r"C:\my shop.\a.py. ",
            r"C:\my shop\a.py::$DATA",
        ] {
            assert_eq!(
                System::Windows.usual(spelling),
                r"C:\my shop\a.py",
                "{spelling}"
            );
        }
        assert_eq!(System::Windows.usual("/c"), r"C:\");
        assert_eq!(
            System::Windows.usual(r"\\?\unc\server\share\a"),
            r"\\server\share\a"
        );
    }

    #[test]
    fn what_only_looks_like_a_drive_is_left_alone() {
        for path in [
            r"c\a.py",
            r"\c\a.py",
            r"..\.\a",
            r"\\server\c$\a",
            r"\\.\pipe\a",
            "C:a.py",
            r"\é\a",
            "",
        ] {
            assert_eq!(System::Windows.usual(path), path);
        }
        assert_eq!(System::Windows.usual("/cd/a.py"), r"\cd\a.py");
        for system in [System::Linux, System::MacOs] {
            assert_eq!(system.usual(r"/c/a\b.py. "), r"/c/a\b.py. ");
        }
    }

    #[test]
    fn a_folder_holds_its_files_in_any_spelling_and_case() {
        assert_eq!(
            way(System::Windows, r"C:\my café", r"c:\MY CAFÉ\Src\a.py").unwrap(),
            "Src/a.py"
        );
        assert_eq!(
            way(System::Windows, r"\\?\C:\shop\", "/c/Shop/./a.py").unwrap(),
            "a.py"
        );
        assert_eq!(way(System::Windows, r"C:\", "/c").unwrap(), "");
        assert_eq!(
            way(
                System::MacOs,
                "/Users/dev/shop",
                "/System/Volumes/Data/users/DEV/shop/a"
            )
            .unwrap(),
            "a"
        );
    }

    #[test]
    fn a_folder_does_not_hold_its_neighbours() {
        for elsewhere in [
            r"C:\shop2\a",
            r"D:\shop\a",
            "/d/shop/a",
            r"C:\",
            r"shop\a",
            r"\\server\c$\shop\a",
        ] {
            assert_eq!(
                way(System::Windows, r"C:\shop", elsewhere),
                None,
                "{elsewhere}"
            );
        }
        assert_eq!(way(System::MacOs, "/shop", "shop/a"), None);
        assert_eq!(
            way(System::MacOs, "/base", "/System/Volumes/Database"),
            None
        );
    }

    #[test]
    #[cfg(windows)]
    fn a_written_path_is_joined_to_the_current_folder_or_its_drive() {
        for written in [
            "src/a.py",
            "c:src/a.py",
            r"\shop\src\a.py",
            "/c/shop/src/a.py",
            r"C:\shop\src\a.py",
        ] {
            assert_eq!(
                join(Path::new(r"C:\shop"), written),
                Path::new(r"C:\shop\src\a.py"),
                "{written}"
            );
        }
        assert_eq!(
            join(Path::new(r"C:\shop"), "/d/a.py"),
            Path::new(r"D:\a.py")
        );
    }

    #[test]
    fn letter_case_tells_paths_apart_only_on_linux() {
        let shop = Path::new("/dev/shop");
        let shouted = Path::new("/DEV/SHOP");
        assert_eq!(same(shop, shouted), HERE != System::Linux);
        assert_eq!(below_in_any_case(shop, &shouted.join("A")).unwrap(), ["A"]);
        assert!(is_within(shop, &shop.join("a")) && !same(shop, &shop.join("a")));
    }
}
