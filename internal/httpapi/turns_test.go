package httpapi

import (
	"context"
	"testing"
	"testing/synctest"
)

func TestOneUsersQueueDoesNotHoldUpTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns, order, finish := newTurns(1, 1), "", make(chan struct{})
		gone, leave := context.WithCancel(t.Context())
		for _, user := range "aaabxbc" {
			ctx := t.Context()
			if user == 'x' {
				ctx = gone
			}
			go func() {
				if done, err := turns.take(ctx, string(user)); err == nil {
					order += string(user)
					<-finish
					done()
				}
			}()
			synctest.Wait()
		}
		leave()
		for range 6 {
			synctest.Wait()
			finish <- struct{}{}
		}
		if synctest.Wait(); order != "abcaba" || len(turns.users) > 0 {
			t.Errorf("the order was %s, and %d users are remembered", order, len(turns.users))
		}
	})
}
