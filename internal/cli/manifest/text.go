package manifest

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bom = "\uFEFF"

// readText returns the input as UTF-8 with LF line ends. Like kubectl, it knows UTF-16 by its byte order mark.
// It reads in chunks, since a buffer that grows would hold an endless input twice before the limit ends it.
func readText(r io.Reader) ([]byte, error) {
	r = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	var chunks [][]byte
	for len(chunks)*chunkBytes < maxFileBytes {
		chunk, err := io.ReadAll(io.LimitReader(r, chunkBytes))
		chunks = append(chunks, chunk)
		if err != nil || len(chunk) < chunkBytes {
			return unixLines(slices.Concat(chunks...)), err
		}
	}
	return nil, fmt.Errorf("larger than the limit of %d MiB; split it into several files", maxFileBytes>>20)
}

func unixLines(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text // ReplaceAll would copy it.
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}
