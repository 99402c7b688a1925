//! Where a new workflow's documents and its work are to be.

use std::path::Path;

use super::Project;
use crate::disk::files;
use crate::interview::artifacts;
use crate::model::{Error, Result, redact};
use crate::say;
use crate::workflow::lifecycle::Plan;
use crate::workflow::{Documents, Place};

impl Project {
    /// How the state names a path that was given from the working directory.
    pub fn document(&self, path: &Path) -> Result<String> {
        let resolved = files::resolve(&self.cwd.join(path));
        match self.tree.locate(&resolved) {
            Some((_, name)) if !resolved.is_dir() => Ok(name),
            _ => Err(Error::new(
                say::not_a_project_file(path),
                say::name_one_under(self.folder.as_path()),
            )),
        }
    }

    /// A plan for work in this checkout, with the default paths.
    /// `base` is the one that a person named.
    pub fn usual_plan(&self, title: String, base: Option<&str>) -> Result<Plan> {
        let slug = artifacts::slug(&redact::for_storage(&title, 120));
        let folder = self.folder.join("docs").join(slug);
        let documents = Documents {
            spec: Some(self.document(&folder.join("spec.md"))?),
            review: Some(self.document(&folder.join("review.md"))?),
            tasks: Some(self.document(&folder.join("tasks.md"))?),
        };
        Ok(Plan {
            title,
            documents,
            place: self.place(base)?,
            ..Plan::default()
        })
    }

    fn place(&self, base: Option<&str>) -> Result<Place> {
        let home = self.tree.checkout(&self.folder);
        match self.tree.history() {
            Some(history) => history.branches().place(home, base),
            None if base.is_some() => Err(Error::new(say::base_needs_git(), say::leave_out_base())),
            None => Ok(Place {
                home,
                ..Place::default()
            }),
        }
    }
}
