//! Where a runner says that a test is, and whether that is a given file.

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A path, written with `/`.
    File(String),
    /// A module or a class, such as `tests.test_cart.Totals`.
    Dotted(String),
    GoPackage(String),
    /// The first file of one of Cargo's targets, such as `src/lib.rs`.
    CargoTarget(String),
    #[default]
    Unknown,
}

impl Origin {
    pub fn text(&self) -> &str {
        match self {
            Self::File(text)
            | Self::Dotted(text)
            | Self::GoPackage(text)
            | Self::CargoTarget(text) => text,
            Self::Unknown => "",
        }
    }

    pub fn path(&self) -> Option<&str> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }

    /// Whether it names no more than one file.
    pub fn is_one_file(&self) -> bool {
        matches!(self, Self::File(_) | Self::Dotted(_))
    }

    /// Whether a test from here, with these names, may be the one written in the file.
    /// A runner may have been started in any folder, so only the ends of paths are compared.
    pub fn may_be(&self, names: &[String], path: &str, file_text: &str) -> bool {
        match self {
            Self::File(file) => ends_with_path(path, file) || ends_with_path(file, path),
            Self::Dotted(dotted) if path.ends_with(".py") => is_python_module(dotted, path),
            Self::Dotted(dotted) => {
                let class = dotted
                    .rsplit(['.', '$', '+', '\\'])
                    .next()
                    .unwrap_or_default();
                class == module_of(path) || file_text.contains(class)
            }
            Self::GoPackage(package) => {
                path.ends_with("_test.go") && is_go_package(package, path, file_text)
            }
            Self::CargoTarget(target) => {
                let module = module_of(path);
                path.ends_with(".rs")
                    && (ends_with_path(path, target) || names.iter().any(|name| name == module))
            }
            Self::Unknown => true,
        }
    }
}

fn ends_with_path(path: &str, end: &str) -> bool {
    path.strip_suffix(end)
        .is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// The file's name without its extension or, for a `mod.rs`, its folder's.
fn module_of(path: &str) -> &str {
    let path = path.strip_suffix("/mod.rs").unwrap_or(path);
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Classes follow the module's name, and the folders of a package come before it.
fn is_python_module(dotted: &str, path: &str) -> bool {
    let module = module_of(path);
    let parts: Vec<_> = dotted.split('.').collect();
    let Some(at) = parts.iter().rposition(|part| *part == module) else {
        return parts.first() == Some(&"__main__");
    };
    let mut packages = parts.iter().take(at).rev().zip(path.rsplit('/').skip(1));
    packages.all(|(package, folder)| *package == folder)
}

/// A package is named after its folder, unless that is the top of a module.
fn is_go_package(package: &str, path: &str, file_text: &str) -> bool {
    let name = package.rsplit('/').next().unwrap_or(package);
    match path.rsplit('/').nth(1) {
        Some(folder) => folder == name || file_text.contains(&format!("package {name}")),
        None => true,
    }
}
