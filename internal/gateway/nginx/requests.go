package nginx

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// NGINX writes one line for each request, from which both the counts and the access log are made. It escapes every
// value for JSON, so none has a tab, a newline or the marker.
//
// The kernel may put one worker's lines into the middle of another's that is longer than 4 KiB. So a line has a newline at both
// ends and begins with the marker: the rest of a split line, which begins in a client's text, cannot pass for a line.
const lineMarker = '\r'

// The fields of a line. Those that are counted come first. The others are empty without the access log.
const (
	fieldTenant = iota
	fieldRoute
	fieldStatus
	fieldSeconds
	fieldReceived
	fieldSent
	fieldTunnelled
	fieldLimit
	fieldReturned
	fieldGRPCStatus

	fieldTime
	fieldClient
	fieldHost
	fieldMethod
	fieldPath
	fieldBodyBytes
	fieldUpstream
	fieldResolution
	fieldUserAgent
	fieldRequestID

	allFields
	countedFields = fieldTime
)

// lineFormat is the argument of log_format. client is the variable with the client's address.
func lineFormat(accessLog bool, client string) string {
	variables := [allFields]string{
		fieldTenant: "$tenant", fieldRoute: "$route", fieldStatus: "$status", fieldSeconds: "$request_time",
		fieldReceived: "$request_length", fieldSent: "$bytes_sent", fieldTunnelled: "$upstream_bytes_sent",
		fieldLimit: "$limit_conn_status", fieldReturned: "$returned",
		// A call that fails before its first message has its status among the headers.
		fieldGRPCStatus: "$upstream_http_grpc_status$upstream_trailer_grpc_status",

		fieldTime: "$time_iso8601", fieldClient: client, fieldHost: "$host", fieldMethod: "$request_method", fieldPath: "$uri",
		fieldBodyBytes: "$body_bytes_sent", fieldUpstream: "$upstream_addr", fieldResolution: "$resolution",
		fieldUserAgent: "$http_user_agent", fieldRequestID: "$id",
	}
	fields := variables[:]
	if !accessLog {
		fields = append(fields[:countedFields], "")
	}
	return `"\n\r` + strings.Join(fields, `\t`) + `"`
}

// requestLine has the fields of a line, escaped for JSON.
type requestLine [allFields][]byte

// split fills in the fields and returns their number. That is zero unless the text begins a line, and past allFields if it has too many.
func (l *requestLine) split(text []byte) (fields int) {
	if text[0] != lineMarker {
		return 0
	}
	for rest := text[1:]; fields < allFields; fields++ {
		end := bytes.IndexByte(rest, '\t')
		if end < 0 {
			l[fields] = bytes.TrimSuffix(rest, []byte("\n"))
			return fields + 1
		}
		l[fields], rest = rest[:end], rest[end+1:]
	}
	return allFields + 1
}

// Request is a client's request that has ended.
type Request struct {
	// Tenant and Route are those of the model.Rule that answered, and empty if none did. They are valid only during the call that gets them.
	Tenant, Route []byte
	// Class is the first digit of the status, from 1 to 5. It is 1 for a WebSocket. A gRPC call that failed has 4 or 5.
	Class    int
	Duration time.Duration
	// Received and Sent are the bytes from and to the client, with the headers.
	Received, Sent int64
}

func (l *requestLine) request() Request {
	r := Request{
		Tenant: l[fieldTenant], Route: l[fieldRoute], Class: classOf(digits(l[fieldStatus]), l[fieldGRPCStatus]),
		Duration: time.Duration(digits(l[fieldSeconds])) * time.Millisecond, Received: digits(l[fieldReceived]), Sent: digits(l[fieldSent]),
	}
	if r.Class == 1 {
		// NGINX counts what a client sends after an upgrade only on its way to the backend.
		r.Received = digits(lastTry(l[fieldTunnelled]))
	}
	return r
}

func classOf(status int64, grpcStatus []byte) int {
	switch {
	case status < http.StatusContinue: // The client left before any answer.
		return 4
	case status != http.StatusOK || len(grpcStatus) == 0:
		return int(min(status/100, 5))
	}
	switch code, err := strconv.Atoi(string(grpcStatus)); {
	case err != nil:
		return 5
	case code == 0:
		return 2
	// Cancelled, InvalidArgument, NotFound to OutOfRange, and Unauthenticated are the caller's doing.
	case code == 1, code == 3, 5 <= code && code <= 11, code == 16:
		return 4
	}
	return 5
}

// digits reads a number of NGINX's. It skips the point, so seconds with three decimals come out as milliseconds.
func digits(text []byte) (n int64) {
	for _, c := range text {
		if '0' <= c && c <= '9' {
			n = n*10 + int64(c-'0')
		}
	}
	return n
}

// lastTry returns the last entry of an $upstream_ variable, which has one for each server that was tried.
func lastTry(list []byte) []byte { return list[bytes.LastIndexByte(list, ' ')+1:] }

// readRequest counts a line and queues it for the access log. It never waits for the log's reader.
func (s *Supervisor) readRequest(text []byte) {
	if len(text) <= 1 {
		return
	}
	var l requestLine
	fields := l.split(text)
	if fields <= countedFields {
		return
	}
	// A request that returns from a Cloud Foundry route service is part of the client's, which is still under way.
	if s.Answered != nil && len(l[fieldReturned]) == 0 {
		s.Answered(l.request())
	}
	if s.Limited != nil && string(l[fieldLimit]) == "REJECTED" {
		s.Limited(string(l[fieldTenant]))
	}
	switch {
	case fields == allFields:
		s.entry = l.appendJSON(s.entry[:0], s.backends.name(l[fieldRoute], lastTry(l[fieldUpstream])))
		s.relay("access", &s.accessLines, s.entry, s.AccessLog)
	case len(l[fieldTime]) > 0 && s.Dropped != nil:
		s.Dropped("access")
	}
}
