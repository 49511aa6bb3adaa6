package policy

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/api/v1beta3"
)

type exception = v1beta3.HostException

func TestAnExceptionAdmitsItsNameUntilItsTime(t *testing.T) {
	g, end := NewWithT(t), time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
	p := policyOf(config{AllowedDomains: []string{"red.dev"}, DenyWildcards: new(true), Exceptions: []exception{
		{Host: "*.old.dev", Until: "2028-01-01T00:00:00Z"},
		{Host: "WWW.a.dev.", Until: "2027-03-01T01:00:00+01:00", Reason: "moving\nsoon"},
		{Host: "app.red.dev", Until: "2027-03-01T00:00:00Z"},
	}})
	g.Expect(p.At(end.Add(-time.Nanosecond))).To(BeIdenticalTo(p))
	all := claimsOf("www.a.dev", "www.a.dev", "*.old.dev", "app.red.dev")
	const wildcard = `spec.rules[0].host: tenant "red" may use "*.old.dev" only until 2028-01-01T00:00:00Z, by an exception.`

	after := review(t, p.At(end), nil, all[1:])
	denied, _ := after.Violations()
	g.Expect(denied).To(ConsistOf(WithTransform(Violation.String, Equal(
		`spec.rules[0].host: HostNotAllowed: tenant "red" may not use "www.a.dev". Its exception ended at 2027-03-01T00:00:00Z.`))))
	g.Expect(after.ExceptionWarnings()).To(ConsistOf(wildcard))
	g.Expect(p.At(end).At(end.AddDate(1, 0, 0)).Check(claim("*.old.dev"))).To(Equal(v1beta3.WildcardDenied))

	before := review(t, p, nil, all)
	g.Expect(before.Findings).To(HaveEach(HaveField("Reason", BeEmpty())))
	g.Expect(before.ExceptionWarnings()).To(HaveExactElements(
		`spec.rules[0].host: tenant "red" may use "www.a.dev" only until 2027-03-01T00:00:00Z, by an exception ("moving\nsoon").`, wildcard))
	for _, other := range []string{"a.dev", "x.www.a.dev", "x.old.dev"} {
		g.Expect(p.Check(claim(other))).To(Equal(v1beta3.HostNotAllowed), other)
	}
}

func TestMalformedExceptions(t *testing.T) {
	const until = "2027-03-01T00:00:00Z"
	for want, entries := range map[string][]exception{
		`[0].until: Invalid value: "2027-03-01": write a date, a time and a zone, as in "2027-03-01T00:00:00Z"`:   {{Host: "a.dev", Until: "2027-03-01"}},
		`[0].until: Invalid value: "": write a date, a time and a zone, as in "2027-03-01T00:00:00Z"`:             {{Host: "a.dev"}},
		`[0].host: Invalid value: "a b": ' ' cannot be part of a hostname; use letters, digits, hyphens and dots`: {{Host: "a b", Until: until}},
		`[1].host: Invalid value: "A.dev": entry 0 has this name too; change that entry's until instead`:          {{Host: "a.dev", Until: until}, {Host: "A.dev", Until: until}},
		`[0].reason: Too long: may not be more than 256 characters`:                                               {{Host: "a.dev", Until: until, Reason: strings.Repeat("x", 257)}},
		`: Too many: 1001: must have at most 1000 items`:                                                          make([]exception, 1001),
	} {
		NewWithT(t).Expect(policyOf(config{Exceptions: entries}).Errors.ToAggregate()).To(MatchError("spec.hostValidationConfig.exceptions" + want))
	}
}
