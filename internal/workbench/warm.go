package workbench

import (
	"context"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
)

// Warm makes the indexes of translations and relations that the installed wordnets
// lack, for which a server's first look-up would wait about a second.
// What fails is left for the request that needs it, which reports it.
func (w *Workbench) Warm(ctx context.Context) {
	s := w.Session()
	defer s.Close()
	ctx = progress.With(ctx, &progress.Record{}) // nobody is watching
	ids, _ := s.wordnets().IDs()
	for _, id := range ids {
		_ = fault.Guard(func() error {
			wn, err := s.localWordnet(ctx, id)
			if err == nil {
				_, err = s.linked(ctx, wn).links()
			}
			if err == nil {
				_, err = s.synsetGraph(ctx, wn)
			}
			return err
		})
	}
}
