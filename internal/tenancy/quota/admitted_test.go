package quota

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestUnbooked(t *testing.T) {
	at := func(version, amounts string) Increase {
		return Increase{Namespace: "0", Version: version, Amounts: parse(amounts)}
	}
	for sentence, c := range map[string]struct {
		admitted, booked []Increase
		want             string
	}{
		"what was admitted adds up":             {[]Increase{at("9", "pods=1"), at("10", "pods=2")}, nil, "pods=3"},
		"a later booking settles it":            {[]Increase{at("9", "pods=3")}, []Increase{at("10", "pods=2")}, "pods=1"},
		"one that the manager had seen did not": {[]Increase{at("10", "pods=3")}, []Increase{at("10", "pods=2")}, "pods=3"},
		"nor does one that the use lacks":       {[]Increase{at("9", "pods=3")}, []Increase{at("21", "pods=2")}, "pods=3"},
		"a booking leaves no credit":            {[]Increase{at("11", "pods=1"), at("9", "pods=1")}, []Increase{at("10", "pods=5")}, "pods=1"},
		"another namespace's does not count":    {[]Increase{{Namespace: "1", Version: "9", Amounts: parse("pods=1")}}, nil, ""},
	} {
		q := tenant("", [2]string{})[0]
		q.ResourceVersion = "20"
		NewWithT(t).Expect(format(Unbooked(&q, c.admitted, c.booked))).To(Equal(c.want), sentence)
	}
}

func TestRoomIsKeptForAMomentEvenByAClockThatIsAhead(t *testing.T) {
	now := time.Unix(1e9, 0)
	all := []Increase{{At: now.Add(-AwaitedFor)}, {At: now.Add(-time.Second)}, {At: now.Add(time.Hour)}}
	NewWithT(t).Expect(Recent(all, now)).To(Equal(all[1:2]))
}

func TestOnlyAQuarterOfTheUnusedShareFitsEasily(t *testing.T) {
	g, q := NewWithT(t), &tenant("", [2]string{"cpu=1,pods=2", "cpu=2,pods=10"})[0]
	g.Expect(FitsEasily(q, parse("pods=1"), parse("cpu=250m,pods=1"))).To(BeTrue())
	g.Expect(FitsEasily(q, parse("pods=2"), parse("pods=1"))).To(BeFalse())
	g.Expect(FitsEasily(q, nil, parse("cpu=251m,pods=1"))).To(BeFalse())
	g.Expect(FitsEasily(q, nil, parse("secrets=1"))).To(BeFalse())
}
