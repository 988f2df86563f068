//! Certificates for mutual TLS. Each names a member's number and no host, so addresses may change.

use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::server::{ParsedCertificate, WebPkiClientVerifier};
use rustls::{AlertDescription, CertificateError, ClientConfig, RootCertStore, ServerConfig};
use serde::{Deserialize, Serialize};
use tokio_rustls::{TlsAcceptor, TlsConnector};

use crate::error::{Error, Result};
use crate::model::Pid;

/// The cluster's certificate, and one member's certificate and private key, each as PEM text.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Credentials {
    authority: String,
    certificate: String,
    key: String,
}

pub(super) fn name(member: Pid) -> ServerName<'static> {
    format!("member-{member}.jeton.invalid").try_into().expect("it is a valid name")
}

pub(super) fn belongs_to(certificate: &CertificateDer, member: Pid) -> bool {
    let parsed = ParsedCertificate::try_from(certificate);
    parsed.and_then(|parsed| rustls::client::verify_server_name(&parsed, &name(member))).is_ok()
}

impl Credentials {
    pub(super) fn issue(members: usize) -> Result<Vec<Self>> {
        // P-256 is faster than the default P-384, and a run may make thousands of handshakes.
        let key_pair = || KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256);
        let issue = || {
            let mut params = CertificateParams::default();
            params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
            params.distinguished_name.push(DnType::CommonName, "Jeton cluster");
            let authority = CertifiedIssuer::self_signed(params, key_pair()?)?;
            let member = |index| {
                let (key, name) = (key_pair()?, name(Pid::from_index(index)));
                let certificate = CertificateParams::new([name.to_str().into_owned()])?
                    .signed_by(&key, &authority)?;
                Ok(Self {
                    authority: authority.pem(),
                    certificate: certificate.pem(),
                    key: key.serialize_pem(),
                })
            };
            (0..members).map(member).collect::<Result<_, rcgen::Error>>()
        };
        issue().map_err(|cause: rcgen::Error| Error::new(say!("tls-cannot-make-keys", cause)))
    }

    pub(super) fn connector_and_acceptor(&self, me: Pid) -> Result<(TlsConnector, TlsAcceptor)> {
        let connector_and_acceptor = || -> Result<_, Box<dyn std::error::Error>> {
            let mut roots = RootCertStore::empty();
            roots.add(from_pem("authority", &self.authority)?)?;
            let own: CertificateDer = from_pem("certificate", &self.certificate)?;
            let key: PrivateKeyDer = from_pem("key", &self.key)?;
            if !belongs_to(&own, me) {
                return Err(say!("tls-other-certificate", number = me).into());
            }
            #[allow(deprecated, reason = "ring has no post-quantum keys, but builds in seconds")]
            let provider = Arc::new(rustls::crypto::ring::default_provider());
            let verifier =
                WebPkiClientVerifier::builder_with_provider(roots.clone().into(), provider.clone())
                    .build()?;
            let mut server = ServerConfig::builder_with_provider(provider.clone())
                .with_safe_default_protocol_versions()?
                .with_client_cert_verifier(verifier)
                .with_single_cert(vec![own.clone()], key.clone_key())?;
            server.send_tls13_tickets = 0;
            let client = ClientConfig::builder_with_provider(provider)
                .with_safe_default_protocol_versions()?
                .with_root_certificates(roots)
                .with_client_auth_cert(vec![own], key)?;
            Ok((Arc::new(client).into(), Arc::new(server).into()))
        };
        connector_and_acceptor().map_err(|cause| {
            Error::new(say!("tls-unusable-keys", cause)).with_help(say!("tls-unusable-keys-help"))
        })
    }
}

/// Reads the value of `field`. PEM allows no indentation, but a file that has passed through an
/// editor or a YAML template often has some. The error quotes nothing, since `text` may be a key.
fn from_pem<T: PemObject>(field: &str, text: &str) -> Result<T, String> {
    let unindented: String = text.lines().flat_map(|line| [line.trim(), "\n"]).collect();
    T::from_pem_slice(unindented.as_bytes()).map_err(|_| say!("tls-invalid-pem", field))
}

/// Why TLS refused the other end, or `None` if `cause` is an ordinary network error.
pub(super) fn refusal(cause: &std::io::Error) -> Option<String> {
    use AlertDescription::{BadCertificate, DecryptError, UnknownCA};
    use rustls::Error::{
        AlertReceived, InvalidCertificate, InvalidMessage, NoCertificatesPresented,
    };
    Some(match cause.get_ref()?.downcast_ref()? {
        InvalidCertificate(CertificateError::NotValidForNameContext { .. }) => {
            say!("peer-other-member")
        }
        InvalidCertificate(_) | AlertReceived(UnknownCA | BadCertificate | DecryptError) => {
            say!("peer-other-cluster")
        }
        NoCertificatesPresented => say!("peer-stranger"),
        InvalidMessage(_) => say!("peer-without-tls"),
        other => say!("peer-tls-failed", cause = other),
    })
}
