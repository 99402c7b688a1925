//! What any program is taken to do when it is given such a subcommand and production is named.
//!
//! These tables come last, so that `pytest -k deploy tests/prod` stays a test.

use super::{Pattern, Rule};

pub mod delete {
    table! {
        "production-delete": "* delete|destroy|purge|drop|wipe @prod
            * * delete|destroy|purge|drop|wipe @prod !~list|describe|status|logs|show|get|history|help"
            yes ["shopctl tenants purge --env production"]
            no ["shopctl tenants purge --env dev", "pytest -k delete tests/prod"]
    }
}

pub mod deploy {
    table! {
        "production-deploy": "* deploy|promote @prod !-n !~list|describe|status|logs|show|get|history
            * * deploy @prod !-n !~list|describe|status|logs|show|get|history|help
            go run * deploy @prod !~list|status"
            yes ["shopctl deploy production", "databricks bundle deploy -t prod"]
            no ["shopctl deploy status prod", "pytest -k deploy tests/prod"]
    }
}
