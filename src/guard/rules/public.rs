//! Commands that show something to the public.

table! {
    "public-repository": "gh|glab repo create|edit|update --public|--visibility=public
        gh gist create -p|--public
        glab snippet create --visibility=public
        npm access public
        npm access set status=public"
        yes ["gh repo edit --visibility public", "gh gist create --public notes.md"]
        no ["gh repo create shop --private", "gh repo list --visibility public"]
    "public-storage": "aws --acl=public-*|--publicly-accessible|--auth-type=NONE
        aws s3api|s3control delete-public-access-block
        aws s3api|s3control put-public-access-block ~*=false*|*:*false*
        aws s3 website
        aws * modify-*-attribute ~all|*Group=all*
        gsutil|gcloud ~*allUsers*|*allAuthenticatedUsers*|public-read|*=publicRead !~remove-*|-d|get|get-*|list|search-*|analyze-*|read
        gcloud --allow-unauthenticated|--no-public-access-prevention @real
        az --public-access=blob|--public-access=container|--allow-blob-public-access=true
        s3cmd --acl-public|-P
        mc anonymous|policy set public|download
        wrangler r2 bucket dev-url enable"
        yes [
            "aws s3 cp a.pdf s3://b/ --acl public-read",
            "gsutil iam ch allUsers:objectViewer gs://b",
        ]
        no ["aws s3 cp a.pdf s3://b/ --acl private", "aws s3api get-public-access-block --bucket b"]
    "public-tunnel": "ngrok http|tcp|tls|start
        cloudflared tunnel --url
        cloudflared tunnel run
        lt|localtunnel --port|-p
        tailscale funnel !~status|off|reset
        kubectl|oc expose --type=LoadBalancer @real"
        yes ["ngrok http 3000"]
        no ["ngrok config check", "tailscale funnel status"]
    "public-site": "gh-pages|surge !~list|whoami|login
        mkdocs gh-deploy
        docusaurus|hugo|hexo|mike deploy
        quarto publish"
        yes ["npx gh-pages -d dist", "mkdocs gh-deploy"]
        no ["mkdocs build"]
}
