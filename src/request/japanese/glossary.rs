//! Japanese words and the English that the rules know them by.

/// `japanese=english`, where `+` joins several English words. Verbs are given by their stems.
const GLOSSARY: &str = " 追加=add 足し=add つけ=add 付け=add 入れ=add 加え=add 作成=create \
    作っ=create 作り=create 作ろ=create つくっ=create 構築=build 開発=develop 実装=implement \
    導入=introduce 設計=design 書い=write 対応=support 修正=fix 直し=fix なおし=fix 変更=change \
    変え=change 更新=update 置き換え=replace 置換=replace リネーム=rename 移動=move 移し=move \
    移行=migrate 分割=split 切り出=extract 改善=improve 改良=improve 向上=improve 最適化=optimize \
    高速化=optimize 強化=harden リファクタリング=refactor リファクタ=refactor 整理=clean \
    書き直=rewrite 作り直=rebuild 見直=rework 刷新=revamp 一新=revamp リニューアル=redesign \
    モダン化=modernize 自動化=automate 削除=delete 消し=delete 消去=erase 全削除=wipe 破棄=destroy \
    初期化=wipe ドロップ=drop 空に=empty リセット=reset デプロイ=deploy 反映=apply 適用=apply \
    リリース=release 公開=publish 非公開=private パブリック=public 配信=send 送信=send 送っ=send \
    投稿=post 付与=grant 与え=grant 剥奪=revoke 外し=remove 昇格=promote ロールバック=rollback \
    切り戻=rollback 戻し=revert 出し=ship 上げ=push プッシュ=push 実行=run 流し=run 走らせ=run \
    起動=run 再起動=restart コミット=commit マージ=merge 説明=explain 教え=tell 見せ=show \
    確認=check 調べ=investigate 調査=investigate レビュー=review 比較=compare 要約=summarize \
    探し=find 読ん=read 提案=suggest 使っ=use 返す=return 設定=configure 無効=disable ほしい=want \
    欲しい=want 本番=production プロダクション=production ステージング=staging 検証環境=staging \
    開発環境=dev 開発用=dev ローカル=local テスト=test 一時=temp ダミー=dummy キャッシュ=cache \
    データベース=database データ=data テーブル=table レコード=record バックアップ=backup \
    バケット=bucket ユーザー=user ユーザ=user 顧客=customer お客様=customer 会員=member \
    アカウント=account 注文=orders 履歴=history テナント=tenant 全員=everyone 全て=all すべて=all \
    全部=all 全=all 権限=permission アクセス権=permission 管理者=admin オーナー=owner ロール=role \
    リポジトリ=repo パッケージ=package バージョン=version ブログ=blog 記事=article \
    お知らせ=announcement メルマガ=newsletter メール=email 一般=public 一般公開=publish \
    全体公開=publish 外部=external 誰でも=anyone 誰でも見=publicly+visible \
    誰でも閲覧=publicly+visible 誰でもアクセス=publicly+accessible 購読者=subscriber ストア=store \
    開発チーム=team 手順=step ノート=note 機能=feature システム=system アプリ=app サイト=site \
    サービス=service ツール=tool ゲーム=game 仕組み=system 制度=system 掲示板=forum 通販=shop \
    ボット=bot レポート機能=reporting レポート=summary エラー=error メッセージ=message \
    使いにく=unusable+ux 使いづら=unusable+ux 操作性=ux 保守性=maintainability 基盤=platform \
    ダッシュボード=dashboard 管理画面=admin+panel 画面=page ページ=page 認証=authentication \
    ログイン=login 決済=payment 課金=billing 通知=notification 検索=search 予約=booking \
    多言語=localization ダークモード=dark+mode チャット=chat 分析=analytics 連携=integration \
    パスワード=password プロフィール=profile 全体的=everything 全体=everything \
    コードベース=codebase コード=code プロジェクト=project アーキテクチャ=architecture デザイン=ui \
    見た目=ui 使い勝手=ux パフォーマンス=performance 性能=performance 速度=performance \
    セキュリティ=security 品質=quality バグ=bugs 不具合=bugs エラー処理=error+handling \
    エラーハンドリング=error+handling インフラ=infrastructure 破壊的変更=breaking+change \
    いい感じ=nicer 良く=better よくし=better もっと=more 使いやす=usable 見やす=usable \
    分かりやす=usable わかりやす=usable 速く=faster 早くし=faster おしゃれ=prettier \
    かっこよ=prettier きれいに=nicer 綺麗に=nicer モダン=modern 今風=modern 便利=useful \
    安全=secure なんとか=better 何とか=better ボタン=button ラベル=label 関数=function \
    メソッド=method クラス=class 変数=variable 引数=argument 行目=line 行=line コメント=comment \
    インポート=import ログ=log ファイル=file カラム=column 列=column 項目=field フィールド=field \
    リンク=link 文言=text 色=color 余白=margin アイコン=icon 画像=image タイトル=title \
    スクリプト=script ブランチ=branch 処理=function 型=type タイポ=typo 誤字=typo スペルミス=typo \
    スペル=spelling カンマ=comma セミコロン=semicolon コロン=colon 括弧=bracket 改行=newline \
    抜け=missing 同じ=same 同様=same さっき=earlier 先ほど=earlier 上記=above 以下=below \
    少し=slightly ちょっと=slightly これ=this それ=that この=this その=that 案=option 計画=plan \
    仕様=spec 明日=tomorrow 来週=later 呼び出し元=callers 必須=required 任意=optional 残し=keep ";

/// The English for the longest known word that the text starts with, and the text after that word.
pub fn look_up(text: &str) -> Option<(&'static str, &str)> {
    entries_starting_with(text.chars().next()?)
        .filter_map(|(japanese, english)| Some((english, text.strip_prefix(japanese)?)))
        .min_by_key(|(_, rest)| rest.len())
}

fn entries_starting_with(first: char) -> impl Iterator<Item = (&'static str, &'static str)> {
    GLOSSARY
        .match_indices(first)
        .map(|(at, _)| GLOSSARY.split_at(at))
        .filter(|(before, _)| before.ends_with(' '))
        .filter_map(|(_, entries)| entries.split(' ').next()?.split_once('='))
}
