//! What any program is taken to do when it is told to deploy and production is named.
//!
//! This table comes last, so that `pytest -k deploy tests/prod` stays a test.

table! {
    "production-deploy": "* deploy|promote @prod !-n !~list|describe|status|logs|show|get|history
        * * deploy @prod !-n !~list|describe|status|logs|show|get|history|help
        go run * deploy @prod !~list|status"
        yes ["shopctl deploy production", "databricks bundle deploy -t prod"]
        no ["shopctl deploy status prod", "pytest -k deploy tests/prod"]
}
