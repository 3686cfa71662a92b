//! Web Push: RFC 8030's request, encrypted by RFC 8291 and signed by RFC 8292 (VAPID).

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use aws_lc_rs::{
    aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey},
    agreement::{self, ECDH_P256, PrivateKey, UnparsedPublicKey},
    error::Unspecified,
    hkdf::{HKDF_SHA256, KeyType, Salt},
    rand::{SystemRandom, fill},
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, KeyPair},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use reqwest::{Method, Request, StatusCode, header::HeaderValue};
use serde_json::json;
use url::Url;

use crate::Reach;

const RECORD_BYTES: u32 = 4096;
const SIGNATURE_LIFETIME: Duration = Duration::from_secs(60 * 60);

/// The text completes "The push failed: …".
#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PushError {
    #[error("its subscription is not valid")]
    Invalid,
    #[error("its subscription has ended")]
    Gone,
    #[error("the push service answered {0}")]
    Refused(StatusCode),
    #[error("the push service could not be reached, because {0}")]
    Unreachable(#[from] crate::Error),
}

impl From<Unspecified> for PushError {
    fn from(_: Unspecified) -> Self {
        Self::Invalid
    }
}

pub struct Subscription {
    endpoint: Url,
    public_key: Vec<u8>,
    secret: Vec<u8>,
}

impl Subscription {
    /// The keys are in base64url, as a browser gives them.
    pub fn new(endpoint: &str, p256dh: &str, auth: &str) -> Result<Self, PushError> {
        let bytes = |text: &str, length| BASE64.decode(text.trim_end_matches('=')).ok().filter(|it| it.len() == length);
        let endpoint = Url::parse(endpoint).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        match (endpoint, bytes(p256dh, 65), bytes(auth, 16)) {
            (Some(endpoint), Some(public_key), Some(secret)) => Ok(Self { endpoint, public_key, secret }),
            _ => Err(PushError::Invalid),
        }
    }

    fn encrypt(&self, message: &[u8], own: &PrivateKey, salt: [u8; 16]) -> Result<Vec<u8>, Unspecified> {
        let own_public = own.compute_public_key()?;
        let theirs = UnparsedPublicKey::new(&ECDH_P256, &self.public_key);
        let material: [u8; 32] = agreement::agree(own, theirs, Unspecified, |shared| {
            derive(&self.secret, shared, &[b"WebPush: info\0", &self.public_key, own_public.as_ref()])
        })?;
        let key: [u8; 16] = derive(&salt, &material, &[b"Content-Encoding: aes128gcm\0"])?;
        let nonce = Nonce::assume_unique_for_key(derive(&salt, &material, &[b"Content-Encoding: nonce\0"])?);
        // The 2 marks the last record.
        let mut record = [message, &[2]].concat();
        LessSafeKey::new(UnboundKey::new(&AES_128_GCM, &key)?).seal_in_place_append_tag(
            nonce,
            Aad::empty(),
            &mut record,
        )?;
        Ok([&salt[..], &RECORD_BYTES.to_be_bytes(), &[65], own_public.as_ref(), &record].concat())
    }
}

fn derive<const BYTES: usize>(salt: &[u8], secret: &[u8], info: &[&[u8]]) -> Result<[u8; BYTES], Unspecified> {
    struct Length(usize);
    impl KeyType for Length {
        fn len(&self) -> usize {
            self.0
        }
    }
    let mut key = [0; BYTES];
    Salt::new(HKDF_SHA256, salt).extract(secret).expand(info, Length(BYTES))?.fill(&mut key)?;
    Ok(key)
}

/// The server's identity at push services. A subscription works only with the key that it was made for.
pub struct Pusher {
    key: EcdsaKeyPair,
    contact: String,
}

impl Pusher {
    /// A private key, as text to keep.
    pub fn new_key() -> Result<String, PushError> {
        Ok(BASE64.encode(EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING)?.to_pkcs8v1()?))
    }

    /// `contact` is a `mailto:` or `https:` address of the operator.
    pub fn new(key: &str, contact: String) -> Option<Self> {
        let key = EcdsaKeyPair::from_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, &BASE64.decode(key).ok()?).ok()?;
        Some(Self { key, contact })
    }

    pub fn public_key(&self) -> String {
        BASE64.encode(self.key.public_key())
    }

    /// The service drops the message if it cannot deliver it within `lifetime`. The caller sets the deadline.
    pub async fn push(
        &self,
        to: &Subscription,
        reach: Reach,
        message: &[u8],
        lifetime: Duration,
    ) -> Result<(), PushError> {
        let mut salt = [0; 16];
        fill(&mut salt)?;
        let mut request = Request::new(Method::POST, to.endpoint.clone());
        *request.body_mut() = Some(to.encrypt(message, &PrivateKey::generate(&ECDH_P256)?, salt)?.into());
        for (name, value) in [
            ("authorization", &*self.authorization(&to.endpoint)?),
            ("content-encoding", "aes128gcm"),
            ("content-type", "application/octet-stream"),
            ("ttl", &lifetime.as_secs().to_string()),
            ("urgency", "high"),
        ] {
            request.headers_mut().insert(name, HeaderValue::from_str(value).map_err(|_| PushError::Invalid)?);
        }
        match crate::send(reach, request).await?.status() {
            status if status.is_success() => Ok(()),
            StatusCode::NOT_FOUND | StatusCode::GONE => Err(PushError::Gone),
            status => Err(PushError::Refused(status)),
        }
    }

    fn authorization(&self, endpoint: &Url) -> Result<String, Unspecified> {
        let expires = (SystemTime::now() + SIGNATURE_LIFETIME).duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let claims = json!({"aud": endpoint.origin().ascii_serialization(), "exp": expires, "sub": self.contact});
        let signed = [r#"{"typ":"JWT","alg":"ES256"}"#, &claims.to_string()].map(|part| BASE64.encode(part)).join(".");
        let signature = BASE64.encode(self.key.sign(&SystemRandom::new(), signed.as_bytes())?);
        Ok(format!("vapid t={signed}.{signature}, k={}", self.public_key()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encrypts_the_example_of_rfc_8291() {
        let receiver = "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4";
        let to = Subscription::new("https://push.example.net/", receiver, "BTBZMqHH6r4Tts7J_aSIgg").unwrap();
        let own = BASE64.decode("yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw").unwrap();
        let own = PrivateKey::from_private_key(&ECDH_P256, &own).unwrap();
        let salt = BASE64.decode("DGv6ra1nlYgDCS1FRnbzlw").unwrap().try_into().unwrap();
        let body = to.encrypt(b"When I grow up, I want to be a watermelon", &own, salt).unwrap();
        let expected = "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6Tlz\
                        AC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN";
        assert_eq!(BASE64.encode(body), expected);
    }
}
