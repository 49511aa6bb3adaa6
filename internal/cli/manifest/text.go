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

var errFileTooLarge = fmt.Errorf("larger than the limit of %s; split it into several files", mebibytes(maxFileBytes))

// readText returns the input as UTF-8 with LF line ends. Like kubectl, it knows UTF-16 by its byte order mark. size is 0 if unknown.
// It reads in chunks, since a buffer that grows would hold an endless input twice before the limit ends it.
func readText(r io.Reader, size int64) ([]byte, error) {
	r = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	var chunks [][]byte
	for total, next := int64(0), size+bytes.MinRead; max(total, size) <= maxFileBytes; next = min(2*next, 1<<20) {
		chunk := bytes.NewBuffer(make([]byte, 0, next+bytes.MinRead))
		n, err := chunk.ReadFrom(io.LimitReader(r, next))
		chunks, total = append(chunks, chunk.Bytes()), total+n
		switch {
		case err != nil:
			return nil, err
		case n < next && len(chunks) == 1:
			return unixLines(chunks[0]), nil
		case n < next && total <= maxFileBytes:
			return unixLines(slices.Concat(chunks...)), nil
		}
	}
	return nil, errFileTooLarge
}

func unixLines(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text // ReplaceAll would copy it.
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}
