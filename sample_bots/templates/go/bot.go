// A Swoop bot. It gives each legal move a score, and makes the best. Start by changing `score`.
//
// It reads one JSON request from each line of stdin, and writes one line in reply; the fields are
// in docs/protocol.md. A card is its rank: ace 1 to king 13, and joker 14. Debug with log.Println.
package main

import (
	"encoding/json"
	"os"
)

type Move struct {
	Kind   string `json:"kind"`
	Rank   int    `json:"rank"`
	Hand   int    `json:"hand"`
	FaceUp int    `json:"face_up"`
}

type Rules struct {
	SwoopRanks []int `json:"swoop_ranks"`
	SwoopSet   int   `json:"swoop_set"`
}

// Add any other field of the protocol that you need.
type Request struct {
	Type  string
	ID    int
	Rules Rules
	Hand  []int
	Pile  []int
	Legal []Move
}

func times(cards []int, rank int) (found int) {
	for _, card := range cards {
		if card == rank {
			found++
		}
	}
	return
}

func score(move Move, turn Request, rules Rules) int {
	switch {
	case move.Kind == "flip" && (len(turn.Pile) == 0 || turn.Pile[len(turn.Pile)-1] >= 12):
		return 60 // a blind card is safe on a high pile or none
	case move.Kind == "flip":
		return -2
	case move.Kind != "play":
		return -3
	case times(rules.SwoopRanks, move.Rank) > 0:
		return -1 // keep it for when nothing else will go
	}
	// Clear the pile if you can. Otherwise shed high cards, and dig for the mystery cards.
	count := move.Hand + move.FaceUp
	total := 3*move.Rank + count + 2*move.FaceUp
	if times(turn.Pile, move.Rank)+count >= rules.SwoopSet {
		total += 20
	}
	return total
}

func main() {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var rules Rules
	for {
		var request Request
		if requests.Decode(&request) != nil {
			return
		}
		reply := map[string]any{"type": "bye", "id": request.ID}
		switch request.Type {
		case "hello":
			rules, reply["type"] = request.Rules, "ready"
		case "turn":
			best := request.Legal[0]
			for _, move := range request.Legal {
				if score(move, request, rules) > score(best, request, rules) {
					best = move
				}
			}
			reply["type"], reply["move"] = "move", best
		}
		replies.Encode(reply)
	}
}
