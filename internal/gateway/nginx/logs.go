package nginx

import (
	"bufio"
	"bytes"
	"io"
	"sync"
	"time"

	"github.com/go-logr/logr"
)

const (
	// maxQueuedBytes is how much of a log may wait for a slow reader.
	maxQueuedBytes = 4 << 20
	// longestLine has room for a request's 64 KiB of headers, with every byte escaped as six.
	longestLine = 512 << 10
	// batchTime is the longest that NGINX's lines collect in the pipe between two reads.
	batchTime = 40 * time.Millisecond
	// usualPipe is what a pipe holds unless it is enlarged.
	usualPipe = 64 << 10
)

// logQueue passes lines on without ever blocking, since NGINX serves nobody while it waits to write a log.
type logQueue struct {
	mu sync.Mutex
	// The writer has taken, while further lines collect in waiting. They swap their memory, so a busy log makes no garbage.
	waiting, taken []byte
	writing        bool
}

// add queues the line, or returns false if the queue is full. The writer gets whole lines, one call at a time.
func (s *logQueue) add(line []byte, to io.Writer) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting)+len(line) > maxQueuedBytes {
		return false
	}
	s.waiting = append(s.waiting, line...)
	if !s.writing {
		s.writing = true
		go func() {
			time.Sleep(time.Millisecond) // The rest of a batch then goes out in the same write.
			for lines := s.take(); len(lines) > 0; lines = s.take() {
				_, _ = to.Write(lines)
			}
		}()
	}
	return true
}

// take returns the queued lines, which are valid until the next call.
func (s *logQueue) take() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.taken, s.waiting, s.writing = s.waiting, s.taken[:0], len(s.waiting) > 0
	return s.taken
}

// batchedReader pauses between two reads of a pipe. Waking for each of NGINX's writes would cost half as much CPU as serving the requests.
// NGINX serves nobody while the pipe is full, so the pause shrinks fast when much has collected, and grows slowly.
type batchedReader struct {
	pipe     io.Reader
	capacity int
	pause    time.Duration
}

func (b *batchedReader) Read(into []byte) (int, error) {
	time.Sleep(b.pause)
	n, err := b.pipe.Read(into)
	if n > min(b.capacity/3, len(into)-1) {
		b.pause /= 4
	} else {
		b.pause = min(b.pause+time.Millisecond, batchTime)
	}
	return n, err
}

// eachLine reads to the end. The line has its newline, and is valid only during the call.
func eachLine(r io.Reader, do func(line []byte)) {
	for lines := bufio.NewReaderSize(r, longestLine); ; {
		line, err := lines.ReadSlice('\n')
		if len(line) == 0 && err != nil {
			return
		}
		do(line)
	}
}

func (s *Supervisor) relayError(line []byte) {
	if !isHashAdvice(line) {
		s.relay("error", &s.errorLines, line, errorLog{s.Log})
	}
}

// errorLog writes each of NGINX's lines as a message of hostfence's own log.
type errorLog struct{ logr.Logger }

func (e errorLog) Write(lines []byte) (int, error) {
	for line := range bytes.Lines(lines) {
		e.Info("NGINX says", "line", string(bytes.TrimSpace(line)))
	}
	return len(lines), nil
}

func (s *Supervisor) relay(log string, queue *logQueue, line []byte, to io.Writer) {
	queued := queue.add(line, to)
	if !queued && s.Dropped != nil {
		s.Dropped(log)
	}
}
