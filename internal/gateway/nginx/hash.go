package nginx

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

const (
	// minBucketBytes holds the longest name. maxBucketBytes is the most that NGINX accepts.
	minBucketBytes = 512
	maxBucketBytes = 65536 - 256
	// A bucket of fastBucketBytes is quick enough to search that no other size of table is tried.
	fastBucketBytes = 4096
)

// isHashAdvice reports whether a line of NGINX's output asks for a larger table of gRPC header names, as a tenant's header filter
// can make it do. No directive sets that size, and NGINX goes on with a table that works, so the line would only hide others.
func isHashAdvice(line []byte) bool {
	return bytes.Contains(line, []byte("[warn]")) && bytes.HasSuffix(bytes.TrimSpace(line), []byte("ignoring grpc_headers_hash_bucket_size"))
}

// hashSize is a pair of NGINX's directives *_hash_max_size and *_hash_bucket_size.
type hashSize struct{ Max, Bucket int }

// hashSizeFor returns sizes in which the names fit. NGINX tries every size up to Max for each of
// its tables, so Max stays small, and the buckets grow instead.
func hashSizeFor(names []hostname.Name) hashSize {
	keys, seed := sets.New[model.HashKey](), sha256.New()
	for _, name := range names {
		_, _ = seed.Write([]byte(name))
		keys.Insert(model.HashKeysOf(name)...)
	}
	smallest := 1021 + len(keys)/64
	size, fullest := smallest, fullestBucket(keys, smallest)
	// The other sizes depend on all names, so nobody can choose names that share a bucket in each.
	for _, b := range seed.Sum(nil)[:8] {
		if fullest <= fastBucketBytes {
			break
		}
		other := (smallest + 4*int(b)) | 1
		if used := fullestBucket(keys, other); used < fullest {
			size, fullest = other, used
		}
	}
	// Twice the bytes that are needed let NGINX's search for a table size end early.
	return hashSize{size, min((2*fullest/minBucketBytes+1)*minBucketBytes, maxBucketBytes)}
}

// fullestBucket returns the bytes in the fullest bucket. An entry is a pointer, a length and the text, padded to 8 bytes.
func fullestBucket(keys sets.Set[model.HashKey], size int) (fullest int) {
	used := map[model.Bucket]int{}
	for key := range keys {
		b := key.Bucket(size)
		used[b] += 8 + (len(key.Text)+2+7)&^7
		fullest = max(fullest, used[b])
	}
	return fullest
}

func serverNames(c model.Config) (names []hostname.Name) {
	for _, server := range c.Servers {
		names = append(names, server.Hosts...)
	}
	for _, id := range slices.Sorted(maps.Keys(c.Hairpins)) {
		names = append(names, hostname.Name(id))
	}
	return names
}

// listenerNames are the keys of the maps that misdirection writes.
func (s Settings) listenerNames(c model.Config) (names []hostname.Name) {
	for port, hosts := range c.Listeners {
		for _, host := range hosts {
			names = append(names, hostname.Name(fmt.Sprintf("%s.%d", cmp.Or(host, "*"), s.address(port).Port)))
		}
	}
	slices.Sort(names)
	return names
}
