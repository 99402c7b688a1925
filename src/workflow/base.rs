//! Choosing the base that a workflow is to land on.

use super::{Base, Branches, Checkout, History, Place};
use crate::model::{Branch, Error, Result};
use crate::say;
use crate::workflow::{BTreeMap, UPSTREAM};

impl Branches<'_> {
    /// The place of work that begins now in `home`. `base` is the branch that a person named.
    pub fn place(self, home: Checkout, base: Option<&str>) -> Result<Place> {
        let mut base = match base {
            Some(name) => named_base(self.history, name)?,
            None => usual_base(self.history, &home)?,
        };
        let mut addresses = BTreeMap::new();
        for remote in [&base.remote, UPSTREAM] {
            if let Some(address) = self.history.address_of(remote)? {
                addresses.insert(remote.to_owned(), address);
            }
        }
        base.addresses = Some(addresses);
        let mut place = Place {
            home,
            base: Some(base),
            began_at: None,
        };
        place.began_at = self.head(&place);
        Ok(place)
    }

    /// The place of work that began at an unknown commit.
    /// All that the base lacks counts as its own.
    pub fn place_running_work(self, home: Checkout) -> Result<Place> {
        let mut place = self.place(home, None)?;
        let tips = self.tips(&place).unwrap_or_default();
        if let (Some(head), Some(base)) = (&tips.head, &tips.base) {
            place.began_at = self.history.merge_base(head, base)?;
        }
        Ok(place)
    }

    /// Whether the remote is still the one that the work began with.
    pub fn is_same_remote(self, base: &Base, remote: &str) -> Result<bool> {
        let Some(addresses) = &base.addresses else {
            return Ok(true);
        };
        let Some(then) = addresses.get(remote) else {
            return Ok(false);
        };
        Ok(self.history.address_of(remote)?.as_ref() == Some(then))
    }

    /// Whether the work has its own branch for a base only because there is no default branch.
    pub fn is_base_a_guess(self, place: &Place) -> bool {
        place.is_on_base() && place.began_at.is_some() && self.history.default_branch().is_none()
    }
}

/// The branch's upstream if that has another name, else the default branch, else the branch itself.
fn usual_base(history: &dyn History, home: &Checkout) -> Result<Base> {
    let own = home.branch.clone().unwrap_or_else(Branch::detached);
    let Some(upstream) = upstream_of(history, &own)?.filter(|upstream| *upstream != own) else {
        return with_its_remote(history, history.default_branch().unwrap_or(own));
    };
    match remote_of(history, &own)? {
        Some(remote) => Ok(Base {
            branch: upstream,
            remote,
            addresses: None,
        }),
        None => with_its_remote(history, upstream),
    }
}

/// `name` is as in `develop` or `upstream/develop`.
fn named_base(history: &dyn History, name: &str) -> Result<Base> {
    let base = with_its_remote(history, Branch::new(name))?;
    if history.tip(&base.branch.local_ref()).is_some() || is_on_remote(history, &base) {
        return Ok(base);
    }
    name.split_once('/')
        .map(|(remote, branch)| Base {
            branch: Branch::new(branch),
            remote: remote.to_owned(),
            addresses: None,
        })
        .filter(|base| is_on_remote(history, base))
        .ok_or_else(|| Error::new(say::no_such_base(name), say::name_a_base()))
}

fn is_on_remote(history: &dyn History, base: &Base) -> bool {
    history.tip(&base.branch.remote_ref(&base.remote)).is_some()
}

fn with_its_remote(history: &dyn History, branch: Branch) -> Result<Base> {
    let remote = remote_of(history, &branch)?.unwrap_or_else(|| "origin".to_owned());
    Ok(Base {
        branch,
        remote,
        addresses: None,
    })
}

fn upstream_of(history: &dyn History, branch: &Branch) -> Result<Option<Branch>> {
    let merge = history.setting(&format!("branch.{branch}.merge"))?;
    Ok(merge.and_then(|name| name.strip_prefix("refs/heads/").map(Branch::new)))
}

/// None if the branch tracks nothing, or a local branch.
fn remote_of(history: &dyn History, branch: &Branch) -> Result<Option<String>> {
    let remote = history.setting(&format!("branch.{branch}.remote"))?;
    Ok(remote.filter(|remote| remote != "."))
}
