class Solution {
public:
    int slidingPuzzle(vector<vector<int>>& board) {
        vector<vector<int>> neighbors{{1, 3}, {0, 2, 4}, {1, 5}, {0, 4}, {1, 3, 5}, {2, 4}};
        string start;
        for (auto& row : board) for (int tile : row) start += to_string(tile);
        cout << "start " << start << endl;
        set<string> seen{start};
        deque<pair<string, int>> frontier{{start, 0}};
        for (; frontier.size(); frontier.pop_front()) {
            auto [state, depth] = frontier.front();
            if (state == "123450") return depth;
            for (int cell : neighbors[state.find('0')]) {
                string next = state;
                swap(next[state.find('0')], next[cell]);
                if (seen.insert(next).second) frontier.emplace_back(next, depth + 1);
            }
        }
        return -1;
    }
};
