//! Commands that change what runs in production.
//!
//! A tool whose whole purpose is to deploy counts unless its target is plainly not production. One
//! that is as often used on a developer's own machine counts only when production is named.

table! {
    "kubernetes-deploy": "kubectl|oc|k apply|create|replace|patch|scale|set|edit|drain|cordon|taint|autoscale @prod !~view-*
        kubectl|oc|k rollout undo|restart|resume|pause @prod
        kubectl|oc|k apply|replace|scale|drain @real !~view-*
        kubectl|oc|k set image @real
        kubectl|oc|k rollout undo|restart @real
        kubectl argo rollouts promote|undo|abort @real
        helm install|upgrade|rollback @real
        helmfile apply|sync @real
        argocd app sync|rollback @real
        flux reconcile|bootstrap @prod
        skaffold run|deploy @prod
        istioctl install|upgrade @prod
        kapp deploy @real"
        yes ["kubectl --context prod apply -f k8s/", "helm upgrade --install api ./chart"]
        no [
            "kubectl apply -f k8s/ --dry-run=client",
            "kubectl -n staging apply -f k8s/",
            "kubectl rollout status deploy/api -n prod",
        ]
    "infrastructure-apply": "terraform|tofu|terragrunt apply @real
        terragrunt run-all|run apply @real
        pulumi up|update @real
        cdk|cdktf|sam|serverless|sls|sst|copilot|eb|chalice|zappa|amplify|arc deploy @real
        serverless|sls rollback @real
        zappa update @real
        copilot svc|env|job deploy @real
        amplify push|publish @real
        azd up|deploy|provision @real
        nomad run @real
        nomad job run|revert|promote @real
        nixos-rebuild switch --target-host
        ansible-playbook @prod !--check|-C|--syntax-check|--list-tasks|--list-hosts|--list-tags
        ansible-playbook ~*deploy*|*site.y*ml @real !--check|-C|--syntax-check|--list-tasks|--list-hosts|--list-tags"
        yes ["terraform apply -auto-approve", "cdk deploy --all", "sls deploy --stage prod"]
        no ["terraform plan", "sls deploy --stage dev", "ansible-playbook -i prod site.yml --check"]
    "aws-deploy": "aws cloudformation deploy|create-stack|update-stack|execute-change-set @real
        aws lambda update-function-*|update-alias|publish-version @real
        aws ecs update-service|create-service|deploy @real
        aws deploy|apigateway|apigatewayv2 create-deployment @real
        aws elasticbeanstalk update-environment @real
        aws apprunner|amplify start-deployment|start-job @real
        aws autoscaling start-instance-refresh @real
        aws route53 change-resource-record-sets @real
        aws s3 sync * s3://* @prod
        aws s3 cp * s3://* @prod
        aws * update-*|modify-*|reboot-*|stop-instances|put-parameter|put-secret-value|start-pipeline-* @prod !~update-kubeconfig"
        yes ["aws ecs update-service --cluster main --service api --force-new-deployment"]
        no ["aws ecs describe-services --cluster prod", "aws s3 cp s3://prod-logs/a.log /tmp/a.log"]
    "cloud-deploy": "gcloud .. deploy @real !~list|describe
        gcloud .. update-traffic|set-traffic|replace|promote @real
        gcloud .. update|patch|restart|submit @prod
        az webapp|functionapp|containerapp|staticwebapp|spring up|deploy @real
        az containerapp update @real
        az webapp|functionapp deployment .. swap|config-zip
        az deployment * create @real
        az .. update|restart|set @prod !~account
        func azure functionapp publish @real
        doctl apps create|create-deployment|update @real"
        yes ["gcloud app deploy", "az webapp up --name shop"]
        no ["gcloud run services list", "gcloud run deploy api --project shop-dev"]
    "host-deploy": "vercel|vc --prod|--production|--target=production !~build|ls|list|logs|pull|env|inspect
        vercel|vc promote|rollback
        vercel|vc env add|rm|update @prod
        netlify|ntl deploy --prod|-p|--prod-if-unlocked
        fly|flyctl deploy|launch @real !--build-only|--no-deploy
        fly|flyctl secrets|scale set|unset|import|count|vm @real
        wrangler deploy|publish|rollback @real
        wrangler pages|versions deploy|publish @real
        wrangler secret put|delete|bulk @prod
        firebase|convex|deployctl|kamal|mina|dep|caprover|modal|serverless|encore|vapor|shuttle|meteor deploy @real
        kamal redeploy|rollback|setup @real
        railway up|redeploy @real
        render deploys create @real
        supabase functions deploy @real
        heroku container:release|releases:rollback|rollback|pipelines:promote|builds:create @real
        heroku config:set|config:unset|ps:scale|ps:restart|restart|maintenance:on @prod
        shopify app|hydrogen deploy @real
        shopify theme publish
        eas update @prod
        cap * deploy|deploy:rollback @real
        deno|dokku deploy @real
        dokku ps:rebuild|ps:restart|config:set|git:sync @prod
        cf push|restage|rollback @real
        forge script --broadcast @prod"
        yes ["vercel --prod", "fly deploy", "netlify deploy --prod --dir dist"]
        no [
            "vercel",
            "vercel build --prod",
            "netlify deploy --dir dist",
            "wrangler deploy --env staging",
        ]
    "production-service": "docker stack deploy @real
        docker service update|scale|rollback @real
        docker compose up|restart|down @prod --context|-H|--host
        systemctl|service|pm2|supervisorctl .. restart|reload|stop @prod
        docker|docker-compose .. up|restart|down|stop @prod @remote
        pm2 deploy @real"
        yes ["docker stack deploy -c stack.yml shop", "ssh prod-1 'sudo systemctl restart api'"]
        no ["docker compose up -d", "systemctl restart nginx"]
    "production-migration": "prisma migrate deploy @real
        prisma db push @prod
        supabase db push @real !--local
        wrangler d1 migrations apply --remote @real
        rails|rake|task db:migrate|db:rollback|db:seed|migrate*|*:migrate|*:migrate:* @prod !~*status*
        alembic upgrade|downgrade @prod !--sql
        manage.py|django-admin|artisan|flyway|knex|sequelize*|drizzle-kit|mix ~migrate|migrate:latest|db:migrate|push|ecto.migrate @prod !--plan
        liquibase|dbmate|goose|migrate|atlas|sqlx|diesel|dbt ~update|up|down|apply|run @prod"
        yes ["RAILS_ENV=production bin/rails db:migrate", "prisma migrate deploy"]
        no ["rails db:migrate", "alembic upgrade head"]
    "deploy-script": "task .. deploy|deploy[:_-]*|*[:_-]deploy|redeploy|promote|rollback @prod !~*check*|*status*|*plan*|*dry*|*diff*|*logs*
        task deploy|deploy[:_-]*|*[:_-]deploy|ship @real !~*check*|*status*|*plan*|*dry*|*diff*|*logs*|*build*
        deploy|deploy.*|redeploy*|deploy[_-]prod*|promote.*|rollback.* @real !~check|status|plan|--check
        deploy[_-]*|*[_-]deploy|*[_-]deploy.* @prod
        fab .. deploy @real
        gh workflow run *deploy* @real
        gh workflow run @prod"
        yes ["npm run deploy:prod", "./scripts/deploy.sh production", "make deploy"]
        no ["npm run deploy:staging", "make -n deploy", "npm run build:prod", "./deploy.sh staging"]
}
