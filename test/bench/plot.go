package main

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)

// draw plots each contender's median as a multiple of the empty webhook's.
func draw(file string, tenants int, contenders []contender, scenarios []*scenario) error {
	const thickness = 9 * vg.Length(1)
	shades := []color.Color{
		noPolicy: color.Gray{Y: 215}, celPolicy: color.Gray{Y: 165}, emptyWebhook: color.Gray{Y: 95}, hostfence: color.RGBA{R: 0x1f, G: 0x6f, B: 0xd0, A: 0xff},
	}
	p := plot.New()
	p.Title.Text = fmt.Sprintf("Median latency through the API server, at %d tenants", tenants)
	p.X.Label.Text = "times the empty webhook's"
	p.Legend.Top = true

	var names []string
	for _, s := range slices.Backward(scenarios) {
		names = append(names, s.name)
	}
	for i, who := range contenders {
		var values plotter.Values
		for _, s := range slices.Backward(scenarios) {
			values = append(values, ratio(s.timings[i].p50(), s.timings[emptyWebhook].p50()))
		}
		bars, err := plotter.NewBarChart(values, thickness)
		if err != nil {
			return err
		}
		bars.Horizontal, bars.Color, bars.LineStyle.Width = true, shades[i], 0
		bars.Offset = thickness * (vg.Length(len(contenders)-1)/2 - vg.Length(i))
		p.Add(bars)
		p.Legend.Add(who.name, bars)
	}
	p.NominalY(names...)
	p.Y.Min, p.Y.Max = -0.5, float64(len(names))-0.5
	return p.Save(620, 340, file)
}
