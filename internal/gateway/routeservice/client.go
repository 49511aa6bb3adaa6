package routeservice

import (
	"fmt"
	"net/http"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// maxClient keeps a signature, together with maxURL, within the header size that NGINX accepts on the way back.
const maxClient = 2 << 10

// client has the values of model.ClientHeaders. A request that returns from a Cloud Foundry service
// comes from that service's address, so its signature carries these.
type client [3]string

// clientIn reads the headers as NGINX has set them. If they are too long to sign, it keeps only the client's own address.
func clientIn(header http.Header) (c client) {
	for i, name := range model.ClientHeaders() {
		c[i] = header.Get(name)
	}
	if len(c[1])+len(c[2]) > maxClient {
		return client{c[0], c[0], ""}
	}
	return c
}

func (c client) setIn(header http.Header) {
	for i, name := range model.ClientHeaders() {
		header.Del(name)
		if c[i] != "" {
			header.Set(name, c[i])
		}
	}
}

// replyClient tells NGINX what the backend is to be told of the client.
func (x *exchange) replyClient() {
	for i, value := range x.client {
		x.reply.Set(fmt.Sprint(model.ClientHeader, i), value)
	}
}
