package routeservice

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// minKeyLength is the least key material, in bytes.
const minKeyLength = 32

const timeLength = 8

var errForged = errors.New("the signature is not valid for this route")

// Keys sign with the first and verify with any. They are immutable.
type Keys struct{ ciphers []cipher.AEAD }

// NewKeys derives AES-256-GCM keys from the material. secondary may be empty. The
// derivation is part of the stored key's format, and cannot change.
func NewKeys(primary, secondary []byte) (*Keys, error) {
	k := &Keys{}
	for i, material := range [][]byte{primary, secondary} {
		if i > 0 && len(material) == 0 {
			break
		}
		if len(material) < minKeyLength {
			return nil, fmt.Errorf("the %s key has %d bytes; use at least %d random ones", []string{"primary", "secondary"}[i], len(material), minKeyLength)
		}
		key, err := hkdf.Key(sha256.New, material, nil, "hostfence route service signature", 32)
		if err != nil {
			return nil, err
		}
		block, err := aes.NewCipher(key)
		if err != nil {
			return nil, err
		}
		gcm, err := cipher.NewGCM(block)
		if err != nil {
			return nil, err
		}
		k.ciphers = append(k.ciphers, gcm)
	}
	return k, nil
}

// signedRequest is the content of a signature.
type signedRequest struct {
	url    string
	issued time.Time
	// client and requestID are zero in a signature of 0.2.0.
	client    client
	requestID string
}

// encode returns the time, the URL, and a line for each of the client's values and for the request's ID. A replica of
// 0.2.0 takes those lines for a part of the URL, which it does not use.
func (t signedRequest) encode() []byte {
	return append(binary.BigEndian.AppendUint64(nil, uint64(t.issued.UnixMilli())), t.url+"\n"+strings.Join(append(t.client[:], t.requestID), "\n")...)
}

func decodeSigned(plain []byte) signedRequest {
	lines := strings.Split(string(plain[timeLength:]), "\n")
	t := signedRequest{url: lines[0], issued: time.UnixMilli(int64(binary.BigEndian.Uint64(plain)))}
	if rest := lines[1+copy(t.client[:], lines[1:]):]; len(rest) > 0 {
		t.requestID = rest[0]
	}
	return t
}

type metadata struct {
	Nonce []byte `json:"nonce"`
}

// seal returns the values of the signature and metadata headers. The identity is
// authenticated but not sent, so that the signature opens only for the same identity.
func (k *Keys) seal(t signedRequest, identity string) (signature, meta string) {
	gcm := k.ciphers[0]
	nonce := make([]byte, gcm.NonceSize())
	_, _ = rand.Read(nonce)                     // It never fails.
	encoded, _ := json.Marshal(metadata{nonce}) // Bytes always encode.
	return base64.URLEncoding.EncodeToString(gcm.Seal(nil, nonce, t.encode(), []byte(identity))), base64.URLEncoding.EncodeToString(encoded)
}

func (k *Keys) open(signature, meta, identity string) (signedRequest, error) {
	sealed, sealedErr := base64.URLEncoding.Strict().DecodeString(signature)
	encoded, metaErr := base64.URLEncoding.Strict().DecodeString(meta)
	var m metadata
	if errors.Join(sealedErr, metaErr, json.Unmarshal(encoded, &m)) != nil || len(m.Nonce) != k.ciphers[0].NonceSize() {
		return signedRequest{}, errForged
	}
	for _, gcm := range k.ciphers {
		if plain, err := gcm.Open(nil, m.Nonce, sealed, []byte(identity)); err == nil && len(plain) >= timeLength {
			return decodeSigned(plain), nil
		}
	}
	return signedRequest{}, errForged
}

// keyLag is how long a signature that no key verifies waits for a new key. Another replica may have seen a rotation a moment earlier.
const keyLag = 200 * time.Millisecond

var errNoKey = errors.New("the route-service key has not been read")

// Keyring holds the keys in force. The zero value has none.
type Keyring struct{ keys atomic.Pointer[Keys] }

// Set replaces the keys.
func (r *Keyring) Set(keys *Keys) { r.keys.Store(keys) }

// Ready is a readiness check that passes once there are keys.
func (r *Keyring) Ready(*http.Request) error {
	if r.keys.Load() == nil {
		return errNoKey
	}
	return nil
}

// open returns what was signed, and the index of the identity that it was sealed for. The ring must have keys.
func (r *Keyring) open(ctx context.Context, signature, meta string, identities []string) (signedRequest, int, error) {
	try := func(keys *Keys) (signedRequest, int, error) {
		for i, identity := range identities {
			if t, err := keys.open(signature, meta, identity); err == nil {
				return t, i, nil
			}
		}
		return signedRequest{}, -1, errForged
	}
	keys := r.keys.Load()
	if t, i, err := try(keys); err == nil {
		return t, i, nil
	}
	rotated := func(context.Context) (bool, error) { return r.keys.Load() != keys, nil }
	_ = wait.PollUntilContextTimeout(ctx, keyLag/10, keyLag, true, rotated)
	return try(r.keys.Load())
}
