//! Commands that destroy data or infrastructure.
//!
//! A plain `delete` or `destroy` needs no row: `verbs` reads it in any tool. A row is for another
//! word, or for an exception.

table! {
    "infrastructure-destroy": "terraform|tofu|terragrunt|pulumi|cdk|cdktf|helmfile destroy
        terraform|tofu|terragrunt apply -destroy
        terraform|tofu state rm|push
        terraform|tofu workspace delete
        serverless|sls|sst remove
        azd|pulumi down
        nomad job stop -purge"
        yes ["terraform destroy", "pulumi destroy -y"]
        no ["terraform plan -destroy", "terraform state list"]
    "kubernetes-delete": "kubectl|oc|k delete @prod
        kubectl|oc|k delete @kept --all|-A|--all-namespaces
        kubectl|oc|k delete @kept !~pod|pods|po|pod/*|job|jobs|job/*
        kubectl|oc|k delete ns|namespace|namespaces|pvc|pv !--context=kind*|--context=minikube|--context=*desktop
        helm uninstall|delete|del @kept
        flux|velero uninstall"
        yes ["kubectl delete namespace shop", "helm uninstall api -n prod"]
        no ["kubectl delete pod api-7d9", "kubectl --context minikube delete deploy api"]
    "aws-delete": "aws s3 rm|rb !--endpoint-url=*localhost*|--endpoint-url=*127.0.0.1*
        aws s3 sync * s3://* --delete @real
        aws * delete-*|terminate-*|purge-*|batch-delete-*|deregister-*|schedule-key-deletion !--endpoint-url=*localhost*|--endpoint-url=*127.0.0.1* !~delete-message*|delete-tags
        s3cmd|s5cmd|mc rm|rb|del
        rclone purge|delete|deletefile|sync"
        yes ["aws s3 rb s3://b --force", "aws ec2 terminate-instances --instance-ids i-1"]
        no [
            "aws s3 ls s3://b",
            "aws s3 rm s3://b --recursive --dryrun",
            "aws rds delete-db-instance help",
        ]
    "cloud-delete": "gcloud|az|doctl .. delete|destroy|purge|rm !~config|configurations
        virsh undefine
        hdfs|hadoop -rm|-rmr
        gsutil rm|rb
        gsutil rsync -d
        bq rm|truncate
        azcopy rm|remove"
        yes ["gcloud sql instances delete shop", "gsutil -m rm -r gs://b"]
        no ["gcloud sql instances list", "az group show -n shop"]
    "host-delete": "heroku apps:destroy|destroy|pg:reset|addons:destroy|pg:backups:restore|pg:backups:delete
        fly|flyctl|supabase|wrangler .. destroy|delete !--local !~secret
        vercel|vc remove|rm
        vercel|vc project|projects|domains|dns rm|remove
        firebase firestore:delete|database:remove|functions:delete|hosting:disable|*:*:delete !~hosting:channel:*
        supabase db reset --linked|--db-url
        gh|glab repo|release|secret|issue|project|variable delete|archive|delete-asset"
        yes ["heroku pg:reset DATABASE_URL", "fly apps destroy shop", "gh release delete v1"]
        no ["supabase db reset", "gh label delete old"]
    "database-drop": "dropdb !~*test*|*tmp*|*scratch*
        pg_restore --clean|-c @kept
        mongorestore --drop @kept
        prisma migrate reset
        prisma db push --force-reset|--accept-data-loss
        rails|rake|task ~db:drop*|db:reset|db:purge*|db:truncate_all|db:migrate:reset|db:wipe|db:nuke @kept
        rails|rake db:schema:load|db:setup @prod
        manage.py|django-admin flush|reset_db
        manage.py|django-admin migrate * zero @prod
        artisan migrate:fresh|migrate:reset|migrate:refresh|db:wipe @kept
        rails|manage.py|artisan runner|r|shell|tinker ~*delete_all*|*destroy_all*|*all().delete()*|*truncate()* @kept
        mix ecto.drop|ecto.reset @kept
        alembic downgrade base @kept
        flyway|liquibase|dbmate|typeorm|sequelize*|migrate ~clean|drop-all|dropAll|drop|schema:drop|db:drop|db:migrate:undo:all @kept
        sqlx|diesel database|db drop|reset @kept
        dotnet ef database drop
        kafka-topics* --delete
        rabbitmqctl reset|force_reset
        etcdctl del --prefix
        vault secrets disable"
        yes ["dropdb shop", "npx prisma migrate reset --force", "php artisan migrate:fresh"]
        no ["dropdb shop_test", "RAILS_ENV=test rails db:reset", "prisma migrate status"]
    "volume-delete": "docker|podman volume rm|remove|prune
        docker|podman system prune --volumes|-a|--all
        docker|podman compose down -v|--volumes !~*test*
        docker-compose down -v|--volumes !~*test*
        mkfs*|wipefs|blkdiscard|lvremove|vgremove
        diskutil erase*
        restic|borg forget|delete|prune
        crontab -r"
        yes ["docker volume rm pgdata", "docker compose down -v", "mkfs.ext4 /dev/sdb1"]
        no ["docker compose down", "docker rm api", "crontab -l"]
}
