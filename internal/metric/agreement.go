package metric

// These take, for each item, the two or more labels that it was given. They
// are NaN where there is nothing to measure: no items or, but for the first, one label in all.

// ObservedAgreement is the mean over the items of the share of pairs of labels that are equal.
func ObservedAgreement(items [][]string) float64 {
	sum := 0.0
	for _, labels := range items {
		sum += equalPairs(labels)
	}
	return sum / float64(len(items))
}

func equalPairs(labels []string) float64 {
	counts, equal := map[string]int{}, 0
	for _, label := range labels {
		equal += counts[label]
		counts[label]++
	}
	return float64(2*equal) / (float64(len(labels)) * float64(len(labels)-1))
}

// Kappa is Cohen's. Each item has two labels: the first person's, then the second's.
func Kappa(items [][]string) float64 {
	first, matches := map[string]int{}, 0
	for _, labels := range items {
		first[labels[0]]++
	}
	for _, labels := range items {
		matches += first[labels[1]]
	}
	chance := float64(matches) / (float64(len(items)) * float64(len(items)))
	return (ObservedAgreement(items) - chance) / (1 - chance)
}

// Alpha is Krippendorff's, for nominal labels.
func Alpha(items [][]string) float64 {
	var all []string
	differing := 0.0
	for _, labels := range items {
		all, differing = append(all, labels...), differing+float64(len(labels))*(1-equalPairs(labels))
	}
	return 1 - differing/float64(len(all))/(1-equalPairs(all))
}
