from solvers import Solver


class Mine(Solver):
    name = "mine"
    takes_rules = "units"

    def search(self, grid, monitor):
        board = list(grid.cells)  # row by row, with 0 for a blank

        def candidates(cell):
            taken = {board[peer] for peer in grid.peers[cell]}
            return [d for d in range(1, grid.size + 1) if d not in taken]

        def fill():
            blanks = [c for c in range(len(board)) if board[c] == 0]
            if not blanks:
                yield board  # a solution
                return
            cell = min(blanks, key=lambda blank: len(candidates(blank)))
            for digit in candidates(cell):
                monitor.place(cell, digit, "may hold {candidates}")
                board[cell] = digit
                yield from fill()
                board[cell] = 0
                monitor.undo(cell)

        return fill()
