package sharedgateway

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = It("A missing Secret stops a listener's traffic, and leaves all that external-dns needs", func() {
	red := newTeam()
	host := red.Host("shop")
	set := red.listenerSet(host)
	create(set)
	route := red.serve(set, host)
	Eventually(public.Send).WithArguments(ctx, "GET", "https://"+host, "").Should(ComeFrom(red.Name))

	remove(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: red.Namespace, Name: red.Name}})
	await(set, "Programmed", "False", "ListenersNotValid")
	await(set, "Accepted", "True", "ListenersNotValid")
	Expect(set.Status.Listeners).To(ConsistOf(And(HaveField("AttachedRoutes", int32(1)),
		HaveField("Conditions", ContainElement(And(HaveField("Type", "Accepted"), HaveField("Status", metav1.ConditionTrue)))))))
	Eventually(func() string { return await(route, "Accepted", "True", "Accepted") }).Should(Equal(
		`The route is valid and attached, but the listener "listener-0" serves nothing until it has its certificate; see the ListenerSet's status.`))
	await(shared, "Programmed", "True", "Programmed")
	Expect(shared.Status.Addresses).NotTo(BeEmpty())
	Eventually(public.Send).WithArguments(ctx, "GET", "https://"+host, "").Should(HaveStatus(404))

	red.secure((*v1.Listener)(&set.Spec.Listeners[0]))
	Eventually(public.Send).WithArguments(ctx, "GET", "https://"+host, "").Should(ComeFrom(red.Name))
})
