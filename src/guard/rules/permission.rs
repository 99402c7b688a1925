//! Commands that change who may do what.

table! {
    "aws-access": "aws iam attach-*|detach-*|put-*|create-*|delete-*|update-*|add-*|remove-*|set-*|deactivate-*
        aws * put-*-policy|set-*-policy|delete-*-policy|put-*-acl|add-permission|remove-permission|create-grant !~*lifecycle*|*scaling*|*retention*
        aws ec2 authorize-security-group-*|revoke-security-group-*
        aws sso-admin|organizations|eks create-*-assignment|attach-*|create-access-entry|associate-access-policy
        aws cognito-idp admin-add-user-to-group|admin-set-user-password"
        yes [
            "aws iam create-access-key --user-name ci",
            "aws s3api put-bucket-policy --bucket b --policy file://p.json",
        ]
        no ["aws iam get-role --role-name api", "aws iam simulate-principal-policy"]
    "cloud-access": "gcloud .. add-iam-policy-binding|remove-iam-policy-binding|set-iam-policy
        gcloud iam .. create|update|disable
        gcloud sql users create|set-password
        gsutil iam|acl|defacl ch|set
        az role assignment|definition create|update|delete
        az ad .. create-for-rbac|add|reset|grant|admin-consent
        az .. firewall-rule|rule create|update"
        yes ["az role assignment create --assignee a --role Owner"]
        no ["gcloud projects get-iam-policy shop", "az role assignment list"]
    "cluster-access": "kubectl|oc|k create|delete|edit|patch clusterrolebinding*|rolebinding*|clusterrole|role
        kubectl|oc certificate approve
        vault token create|revoke
        vault auth enable|disable
        mc admin policy|user|group attach|detach|add|create|remove|set
        rabbitmqctl set_permissions|set_user_tags
        kafka-acls* --add|--remove
        createuser -s|--superuser|-r|--createrole
        dropuser"
        yes ["kubectl create clusterrolebinding me --clusterrole=cluster-admin --user=me"]
        no ["kubectl auth can-i create pods", "kubectl get rolebindings"]
    "account-access": "npm|cargo|gem owner add|rm|remove
        cargo|gem owner -a|--add|-r|--remove
        npm access grant|revoke
        npm team|org add|rm|set
        gh repo deploy-key add|delete
        gh secret set --org
        gh ssh-key add|delete
        heroku access:add|access:remove|access:update|members:add|members:set|apps:transfer"
        yes ["npm owner add someone pkg", "gh repo deploy-key add key.pub -w"]
        no ["npm owner ls pkg"]
    "system-access": "usermod|useradd|userdel|adduser|deluser|gpasswd|passwd|chpasswd|setcap|setenforce|takeown !@throwaway
        ssh-copy-id
        dseditgroup -a|-d
        visudo !-c
        icacls ~/grant*|/deny|/setowner
        ufw allow|disable|delete|reset|default
        iptables|ip6tables -A|-I|-D|-F|-P|--flush
        firewall-cmd --add-port|--add-service"
        yes ["sudo usermod -aG sudo deploy", "ufw disable"]
        no ["ufw status", "iptables -L -n"]
}
