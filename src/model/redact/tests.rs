//! Each form of secret, and the harmless text that looks like one.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;

#[test]
fn secrets_and_personal_data_are_replaced() {
    let token = ["ghp", &"a1B2".repeat(9)].join("_");
    let key = [
        "-----BEGIN RSA PRIVATE",
        "KEY-----\nMIIE\n-----END RSA PRIVATE",
        "KEY-----",
    ]
    .join(" ");
    for (text, redacted) in [
        (format!("use {token}.").as_str(), "use [REDACTED:token]."),
        (&format!("トークン{token}で"), "トークン[REDACTED:token]で"),
        (&format!("a {key} b"), "a [REDACTED:private-key] b"),
        (
            "DB_PASSWORD=hunter make",
            "DB_PASSWORD=[REDACTED:secret] make",
        ),
        (
            r#"{"api_key": "two words"}"#,
            r#"{"api_key": "[REDACTED:secret]"}"#,
        ),
        (
            "the password is hunter22, ok",
            "the password is [REDACTED:secret], ok",
        ),
        (
            "login --token abc now",
            "login --token [REDACTED:secret] now",
        ),
        (
            "Authorization: Bearer abc123def",
            "Authorization: Bearer [REDACTED:secret]",
        ),
        (
            "postgres://app:p@ss@db.example.com/a",
            "postgres://[REDACTED:credentials]@db.example.com/a",
        ),
        ("mail jo.b+x@example.co.jp.", "mail [REDACTED:email]."),
        ("card 4111 1111 1111 1111 12", "card [REDACTED:card] 12"),
        (
            "call +1 415 555 0100 or 090-1234-5678",
            "call [REDACTED:phone] or [REDACTED:phone]",
        ),
        (
            "mysql -u root -pS3cret shop",
            "mysql -u root -p[REDACTED:secret] shop",
        ),
        ("curl -u admin:hunter x", "curl -u [REDACTED:secret] x"),
        (
            "DB_PASS=hunter STRIPE_KEY=0a1b",
            "DB_PASS=[REDACTED:secret] STRIPE_KEY=[REDACTED:secret]",
        ),
        ("'password' => '$uper'", "'password' => '[REDACTED:secret]'"),
        (
            "パスワードは「Hunter22」",
            "パスワードは「[REDACTED:secret]」",
        ),
        (
            "postgres://u:ab/cd@host/db",
            "postgres://[REDACTED:credentials]@host/db",
        ),
        ("ssn 078-05-1120", "ssn [REDACTED:ssn]"),
    ] {
        assert_eq!(redact(text), redacted);
        assert_eq!(redact(redacted), redacted);
    }
}

#[test]
fn look_alikes_stay() {
    for text in [
        "mkdir -p src; docker run -u 1000:1000 a; open http://localhost:3000/@vite",
        "password: at least 12 characters; token = expires hourly",
        "add password reset; the token is expired",
        "git@github.com:a/b.git and react@18.2.0 and @src/app.py",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b on 2026-02-03 at 1798173240000",
        "session b32f7d83-ef68-4b9e-b24e-2572fbe8fd5f, sk-learn-pipeline-for-text",
        "AbstractSingletonProxyFactoryBeanForHttp2 and TOKEN=$GITHUB_TOKEN",
    ] {
        assert_eq!(redact(text), text);
    }
}

#[test]
fn a_secret_at_the_cut_is_not_half_kept() {
    assert_eq!(
        for_storage(&["ab ghp", &"a1B2".repeat(9)].join("_"), 12),
        "ab [REDACTE…"
    );
}

/// `@@` stands for the secret.
const FORMS: &str = r#"echo DB_PASSWORD_PROD=@@ >> .env
export STRIPE_SECRET_LIVE="@@"
SMTP_PW=@@ make mail
GH_PAT=@@ gh auth status
PGPASSWORD=@@ psql -h db
KEY=@@ ./sign
{"dbPasswordProd": "@@"}
mvn -Dsonar.token=@@ verify
twine upload -u me -p @@ dist/*
redis-cli -a @@ FLUSHALL
redis-cli AUTH @@
redis-cli CONFIG SET requirepass @@
mongosh -u app -p '@@'
sqlcmd -S db -U sa -P @@
shopctl sync -u me -p @@
docker login -u me -p @@ ghcr.io
sshpass -p @@ ssh host
ssh host "mysql -u root -p@@ shop"
zip -P @@ a.zip a
7z a -p@@ a.7z a
ssh-keygen -t ed25519 -N @@
ldapsearch -D cn=admin -w @@
openssl enc -aes-256-cbc -pass pass:@@
keytool -list -storepass @@
curl -u me:@@ https://example.com
curl -H 'X-Auth-Token: @@' https://example.com
curl -H 'Authorization: @@' https://example.com
curl 'https://example.com/a?access_token=@@'
smbclient //host/share -U me%@@
sqlplus me/@@@db
vault login @@
tool --pass @@
tool --auth=@@
tool --key @@
tool --secret-string @@
echo @@ | docker login -u me --password-stdin
echo "@@" | sudo -S ls
printf '%s' '@@' | gh secret set DEPLOY
echo me:@@ | chpasswd
echo -n @@ | base64 | vercel env add API_KEY production
gh auth login --with-token <<< @@
gh secret set DEPLOY --body @@
aws configure set aws_secret_access_key @@
aws ssm put-parameter --name a --type SecureString --value @@
npm config set //registry.example.com/:_authToken @@
kubectl create secret generic db --from-literal=url=@@
vault kv put secret/db password=@@
fly secrets set DATABASE=@@
htpasswd -b .htpasswd me @@
rabbitmqctl add_user me @@
psql -c "ALTER USER app WITH PASSWORD '@@'"
psql -c "create role app login encrypted password '@@';"
mysql -e "CREATE USER 'a'@'%' IDENTIFIED BY '@@'"
mysql -e "ALTER USER a IDENTIFIED WITH mysql_native_password BY \"@@\""
mysql -e "SET PASSWORD FOR 'a'@'%' = '@@'"
psql -c "update users set hash = crypt('@@', gen_salt('bf'))"
psql -c "INSERT INTO users (name, password) VALUES ('a', '@@')"
<password>@@</password>"#;

const HARMLESS: &str = r#"mkdir -p build2024 && cp -a src2024 dst
docker run -u app -p 8080:80 -w /app node20
psql -U app -p 5432 -h db
redis-cli -p 6380 -n 2 ping
git commit -m 'Add login and auth for OAuth2Client'
git log -p HEAD~12 -S Base64Encoder
git push -u origin feature/auth2
echo done | tee login.log
echo "$TOKEN" | docker login -u me --password-stdin
echo y | gh auth login
cat .env | grep API_KEY
gh auth login --with-token < token.txt
gh secret set DEPLOY --body "$DEPLOY"
gh pr create --title auth --body "Fixes the login page"
kubectl create secret generic oauth2-proxy --from-file=key.pem
PASSWORD_MIN_LENGTH=12 TOKEN_URL=https://example.com/t MAX_TOKENS=4096 AUTH_ENABLED=true
SSH_KEY_PATH=~/.ssh/id_ed25519 PASS=1 sort --key=2
sorted(rows, key=len); let token_count = count(text);
select password from users where name = 'bo'
insert into orders (id, note) values (1, 'gift')
The user's password isn't shown, and the 'Reset' button stays.
add login with ed25519 keys, and create a secret for base64 or sha256
Set up login with OAuth2 | then add a secret store
| Auth | The token is checked on each request |"#;

#[test]
fn no_form_of_secret_is_kept() {
    for secret in ["Zq4x7Lm2", "hunter22"] {
        let kept: Vec<_> = FORMS
            .lines()
            .map(|form| redact(&form.replace("@@", secret)))
            .filter(|kept| kept.contains(secret))
            .collect();
        assert!(kept.is_empty(), "{kept:#?}");
    }
    let document = redact("docker login --password-stdin <<'END'\nopen sesame\nEND\nls");
    assert_eq!(
        document,
        "docker login --password-stdin <<'END'\n[REDACTED:secret] [REDACTED:secret]\nEND\nls"
    );
}

#[test]
fn commands_and_prose_without_a_secret_are_unchanged() {
    let changed: Vec<_> = HARMLESS
        .lines()
        .filter(|text| redact(text) != *text)
        .map(redact)
        .collect();
    assert!(changed.is_empty(), "{changed:#?}");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_secret_is_left_out_among_any_other_lines(
        before in select(Vec::from_iter(HARMLESS.lines())),
        form in select(Vec::from_iter(FORMS.lines())),
        after in "(['\"|;<=\\\\ \n(`]|-p|echo|login|password|insert into|values|é|İ|設){0,30}",
    ) {
        let kept = redact(&format!("{before}\n{}\n{after}", form.replace("@@", "Zq4x7Lm2")));
        prop_assert!(!kept.contains("Zq4x7Lm2"), "{kept}");
    }
}
