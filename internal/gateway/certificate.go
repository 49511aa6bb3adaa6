package gateway

import (
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/hostfence/hostfence/internal/nginx"
)

// Certificate is a TLS Secret, parsed. Exactly one of its fields is set.
type Certificate struct {
	Loaded *nginx.Certificate
	Err    error
}

// ParseCertificate re-encodes what it understood, so that no other byte of the
// Secret reaches NGINX. Its errors quote nothing from the Secret.
func ParseCertificate(secret *corev1.Secret) Certificate {
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err != nil {
		return Certificate{Err: errors.New("tls.crt and tls.key must be a PEM certificate and its unencrypted key")}
	}
	var encoded []byte
	for i, der := range pair.Certificate {
		if err := checkStrength(der); err != nil {
			return Certificate{Err: fmt.Errorf("certificate %d of tls.crt %w", i+1, err)}
		}
		encoded = append(encoded, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})...)
	}
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	if err != nil {
		return Certificate{Err: errors.New("tls.key must be an RSA, ECDSA or Ed25519 key")}
	}
	return Certificate{Loaded: nginx.NewCertificate(append(encoded, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...))}
}

// checkStrength refuses what OpenSSL refuses at its default security level.
func checkStrength(der []byte) error {
	c, err := x509.ParseCertificate(der)
	if err != nil {
		return errors.New("is damaged; issue it again")
	}
	switch key := c.PublicKey.(type) {
	case *rsa.PublicKey:
		if key.N.BitLen() < 2048 {
			return errors.New("has an RSA key of fewer than 2048 bits; issue it with a longer one")
		}
	case *ecdsa.PublicKey:
		if key.Params().BitSize < 256 {
			return errors.New("has a curve of fewer than 256 bits; issue it with P-256")
		}
	}
	switch c.SignatureAlgorithm {
	case x509.UnknownSignatureAlgorithm, x509.MD5WithRSA, x509.SHA1WithRSA, x509.DSAWithSHA1, x509.ECDSAWithSHA1:
		if string(c.RawIssuer) != string(c.RawSubject) {
			return errors.New("has a weak signature; issue it with SHA-256")
		}
	default:
	}
	return nil
}
