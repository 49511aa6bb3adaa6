package routeservice

import (
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// A stored key and a signature made from it. Replicas of two releases share one
// Secret during an upgrade, so these must open for ever.
const (
	storedKey       = "0123456789abcdef0123456789abcdef"
	pinnedSignature = "bJlH2jvuNn_tIJIPn1o2be7othPca7pLBolf5Pu1zIogFKHEyetNnuC4beqdkjgQQUqKVfdt9Xxl"
	pinnedMetadata  = "eyJub25jZSI6ImRIZGxiSFpsSUdKNWRHVnoifQ=="

	otherKey = "another key of more than thirty-two bytes"
	shop     = "shop.example.com"
)

func pinnedRequest() signedRequest {
	return signedRequest{url: "https://shop.example.com/cart?a=1", issued: time.UnixMilli(1700000000123)}
}

func pinnedBinding() model.Binding {
	return model.Binding{Route: "route-uid", Guard: &model.Guard{Signed: true}, Services: []*model.Service{{
		UID: "service-uid", Tenant: "red", Endpoint: model.Endpoint{URL: &url.URL{Scheme: "https", Host: "waf.example.com", Path: "/inspect"}},
	}}}
}

func identityOf(b model.Binding, host string) string { return identity(b.Route, b.Services[0], host) }

func keysOf(t testing.TB, primary, secondary string) *Keys {
	t.Helper()
	keys, err := NewKeys([]byte(primary), []byte(secondary))
	if err != nil {
		t.Fatal(err)
	}
	return keys
}

func TestPinnedSignatureOpensWithEitherKey(t *testing.T) {
	for _, keys := range []*Keys{keysOf(t, storedKey, ""), keysOf(t, otherKey, storedKey)} {
		if got, err := keys.open(pinnedSignature, pinnedMetadata, identityOf(pinnedBinding(), shop)); err != nil || got != pinnedRequest() {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestOnlyThePrimaryKeySignsAndNeverTwiceAlike(t *testing.T) {
	keys := keysOf(t, storedKey, otherKey)
	signature, meta := keys.seal(pinnedRequest(), "identity")
	if got, err := keysOf(t, storedKey, "").open(signature, meta, "identity"); err != nil || got != pinnedRequest() {
		t.Errorf("the primary key: got %v, %v", got, err)
	}
	if _, err := keysOf(t, otherKey, "").open(signature, meta, "identity"); !errors.Is(err, errForged) {
		t.Errorf("the secondary key: got %v", err)
	}
	if again, againMeta := keys.seal(pinnedRequest(), "identity"); again == signature || againMeta == meta {
		t.Error("the nonce was used twice")
	}
}

func TestSignatureCarriesTheClientWithinAHeadersSize(t *testing.T) {
	keys := keysOf(t, storedKey, "")
	hops := strings.Repeat("x", maxClient)
	for sent, want := range map[string]client{hops: {"192.0.2.1", hops, ""}, hops + "x": {"192.0.2.1", "192.0.2.1", ""}} {
		signed := signedRequest{url: strings.Repeat("u", maxURL), client: clientIn(http.Header{"X-Real-Ip": {"192.0.2.1"}, "X-Forwarded-For": {sent}})}
		signature, meta := keys.seal(signed, "identity")
		if got, err := keys.open(signature, meta, "identity"); err != nil || got.client != want || got.url != signed.url || len(signature) > 15<<10 {
			t.Errorf("%d bytes: got %q in %d bytes, %v", len(sent), got.client, len(signature), err)
		}
	}
}

func TestSignatureOpensForNobodyElse(t *testing.T) {
	for name, change := range map[string]func(b *model.Binding, host *string){
		"host":    func(_ *model.Binding, host *string) { *host = "blog.example.com" },
		"route":   func(b *model.Binding, _ *string) { b.Route = "other" },
		"tenant":  func(b *model.Binding, _ *string) { b.Services[0].Tenant = "blue" },
		"service": func(b *model.Binding, _ *string) { b.Services[0].UID = "other" },
		"URL":     func(b *model.Binding, _ *string) { b.Services[0].URL.Path = "/other" },
	} {
		b, host := pinnedBinding(), shop
		change(&b, &host)
		if _, err := keysOf(t, storedKey, "").open(pinnedSignature, pinnedMetadata, identityOf(b, host)); !errors.Is(err, errForged) {
			t.Errorf("another %s: got %v", name, err)
		}
	}
}

func TestDamagedSignatureOpensNothing(t *testing.T) {
	keys, encode := keysOf(t, storedKey, ""), base64.URLEncoding.EncodeToString
	refused := func(signature, meta string) {
		t.Helper()
		if _, err := keys.open(signature, meta, identityOf(pinnedBinding(), shop)); !errors.Is(err, errForged) {
			t.Errorf("%q, %q: got %v", signature, meta, err)
		}
	}
	sealed, _ := base64.URLEncoding.DecodeString(pinnedSignature)
	for bit := range 8 * len(sealed) {
		sealed[bit/8] ^= 1 << (bit % 8)
		refused(encode(sealed), pinnedMetadata)
		sealed[bit/8] ^= 1 << (bit % 8)
		refused(encode(sealed[:bit/8]), pinnedMetadata)
	}
	_, otherNonce := keys.seal(pinnedRequest(), "")
	for _, meta := range []string{"", "!", otherNonce, encode([]byte("null")), encode([]byte(`{"nonce":"AAAA"}`))} {
		refused(pinnedSignature, meta)
	}
}

func TestShortKeyIsNamed(t *testing.T) {
	for want, keys := range map[string][2]string{
		"the primary key has 0 bytes; use at least 32 random ones":    {"", storedKey},
		"the secondary key has 31 bytes; use at least 32 random ones": {storedKey, storedKey[1:]},
	} {
		if _, err := NewKeys([]byte(keys[0]), []byte(keys[1])); err == nil || err.Error() != want {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
}

func TestKeyringWaitsForARotationThatAnotherReplicaHasSeen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ring Keyring
		if err := ring.Ready(nil); !errors.Is(err, errNoKey) {
			t.Errorf("without keys: got %v", err)
		}
		ring.Set(keysOf(t, otherKey, ""))
		open := func() error {
			_, _, err := ring.open(t.Context(), pinnedSignature, pinnedMetadata, []string{identityOf(pinnedBinding(), shop)})
			return err
		}
		if err := open(); !errors.Is(err, errForged) {
			t.Errorf("without a rotation: got %v", err)
		}
		rotated := keysOf(t, storedKey, otherKey)
		time.AfterFunc(keyLag/2, func() { ring.Set(rotated) })
		if err := open(); err != nil {
			t.Errorf("with one: got %v", err)
		}
	})
}

func FuzzOpen(f *testing.F) {
	keys, identity := keysOf(f, otherKey, storedKey), identityOf(pinnedBinding(), shop)
	f.Add(pinnedSignature, pinnedMetadata)
	f.Add("", "e30=")
	f.Fuzz(func(t *testing.T, signature, meta string) {
		got, err := keys.open(signature, meta, identity)
		// Base64 skips line ends, which no header has.
		genuine := strings.NewReplacer("\r", "", "\n", "").Replace(signature) == pinnedSignature
		if err == nil && (!genuine || got != pinnedRequest()) {
			t.Errorf("it opened as %v", got)
		}
		if err != nil && (!errors.Is(err, errForged) || got != signedRequest{}) {
			t.Errorf("got %v, %v", got, err)
		}
	})
}
