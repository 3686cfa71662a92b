use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair};
use jsonwebtoken::{EncodingKey, Header};

use super::*;

fn new_key() -> EncodingKey {
    let pair = EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING).unwrap();
    EncodingKey::from_ec_der(pair.to_pkcs8v1().unwrap().as_ref())
}

#[test]
fn an_id_token_counts_only_if_all_of_it_is_right() {
    let (key, now) = (new_key(), sidelight_store::now() / 1000);
    let keys = json!({"keys": [{"kty": "unheard of"}, Jwk::from_encoding_key(&key, Algorithm::ES256).unwrap()]});
    let right = json!({"iss": "https://id.example", "aud": "chat", "sub": "1", "exp": now + 60, "nonce": "n"});
    let check = |claims: &Value, algorithm, key: &EncodingKey| {
        let token = jsonwebtoken::encode(&Header::new(algorithm), claims, key).unwrap();
        verify(&token, &keys, "https://id.example", "chat", "n").is_ok()
    };
    assert!(check(&right, Algorithm::ES256, &key));
    assert!(!check(&right, Algorithm::ES256, &new_key()));
    assert!(!check(&right, Algorithm::HS256, &EncodingKey::from_secret(&[7; 32]).unwrap()));
    let wrong = json!({"iss": "https://other.example", "aud": "mail", "exp": now - 600, "nonce": "m", "azp": "mail"});
    for (name, value) in wrong.as_object().unwrap() {
        let mut claims = right.clone();
        claims[name] = value.clone();
        assert!(!check(&claims, Algorithm::ES256, &key), "{name}");
    }
    for name in right.as_object().unwrap().keys() {
        let mut claims = right.clone();
        claims.as_object_mut().unwrap().remove(name);
        assert!(!check(&claims, Algorithm::ES256, &key), "no {name}");
    }
}

#[test]
fn groups_are_read_as_providers_write_them() {
    let read = |claim: &str, mut claims: Value| {
        let settings = ProviderSettings {
            name: String::new(),
            issuer: "https://id.example".into(),
            client_id: String::new(),
            client_secret: None,
            scopes: None,
            groups_claim: claim.into(),
            admin_groups: None,
            allowed_groups: None,
            session_lifetime: Duration::ZERO,
        };
        claims["sub"] = "1".into();
        Provider::new(settings, String::new()).read(&claims).ok()
    };
    let groups = |claim, claims| read(claim, claims).map(|claims| claims.groups.join(" "));
    assert_eq!(groups("groups", json!({"groups": ["b", "a", "b", 7]})).unwrap(), "a b");
    assert_eq!(groups("groups", json!({"groups": "a"})).unwrap(), "a");
    assert_eq!(groups("groups", json!({})).unwrap(), "");
    assert_eq!(groups("realm_access.roles", json!({"realm_access": {"roles": ["a"]}})).unwrap(), "a");
    assert_eq!(groups("https://a.example/groups", json!({"https://a.example/groups": ["a"]})).unwrap(), "a");
    assert_eq!(groups("groups", json!({"_claim_names": {"groups": "src1"}})), None);
    assert_eq!(read("groups", json!({"email": "a@example.com", "email_verified": false})).unwrap().email, "");
}
